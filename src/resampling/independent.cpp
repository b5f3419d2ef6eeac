#include "core/require.hpp"
#include "resampling/design.hpp"
#include "resampling/pair_sampler.hpp"

namespace pwinfer {
namespace {

class Independent final : public Design {
 public:
  explicit Independent(Samples samples) {
    validate(samples);
    counts = std::move(samples);
    sizes = sizes_of(counts.r, counts.s);
    r = normalized(counts.r);
    s = normalized(counts.s);
    pooled_ = counts.r + counts.s;
  }

  [[nodiscard]] DrawSource permutations(std::uint64_t seed) const override {
    const auto sampler = std::make_shared<const Sampler>(
        Sampler::without_replacement(pooled_, std::min(sizes.n, sizes.m)));
    const Key key(seed, "permutations");
    return [this, sampler, key, spare_key = key.with("spare")](Index first, Index count) {
      return Resamples{
          count, sizes,
          [=, this](Index b, const Eigen::Ref<Vector>& x, const Eigen::Ref<Vector>& y) {
            Stream stream(key, first + b);
            Stream spare(spare_key, first + b);
            Eigen::Ref<Vector> part = sizes.n <= sizes.m ? x : y;
            Eigen::Ref<Vector> rest = sizes.n <= sizes.m ? y : x;
            sampler->draw(stream, spare, part);
            rest = pooled_ - part;
          }};
    };
  }

  [[nodiscard]] DrawSource resamples(std::uint64_t seed) const override {
    return samples_from(r, s, sizes, seed);
  }

 private:
  Vector pooled_;
};

}  // namespace

std::unique_ptr<Design> independent_design(Samples counts) {
  return std::make_unique<Independent>(std::move(counts));
}

DrawSource samples_from(const Vector& r, const Vector& s, Sizes sizes, std::uint64_t seed) {
  return [sampler = std::make_shared<const PairSampler>(r, s, sizes, seed)](
             Index first, Index count) { return sampler->resamples(first, count); };
}

bool is_mostly_singletons(const Samples& samples) {
  const Eigen::ArrayXd pooled = samples.r + samples.s;
  return 2 * (pooled == 1).count() > (pooled > 0).count();
}

Sizes sizes_of(const Vector& r, const Vector& s) {
  require(has_counts({{}, r, s}),
          "the weights are not whole counts, so the sample sizes are unknown; give --sizes n,m");
  require(std::max(r.sum(), s.sum()) <= static_cast<double>(limits::sample_size),
          "a sample is larger than the limit of {} observations", limits::sample_size);
  return {static_cast<Index>(r.sum()), static_cast<Index>(s.sum())};
}

}  // namespace pwinfer
