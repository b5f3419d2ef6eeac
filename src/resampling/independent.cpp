#include "core/require.hpp"
#include "core/sampler.hpp"
#include "resampling/design.hpp"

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
    return seeded(sizes, Key(seed, "permutations"),
                  [=, this](Streams& random, Weights x, Weights y) {
                    Eigen::Ref<Vector> part = sizes.n <= sizes.m ? x : y;
                    Eigen::Ref<Vector> rest = sizes.n <= sizes.m ? y : x;
                    sampler->draw(random.main, random.spare, part);
                    rest = pooled_ - part;
                  });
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
  const auto samplers = std::make_shared<const std::array<Sampler, 2>>(
      std::array{Sampler::with_replacement(r, sizes.n), Sampler::with_replacement(s, sizes.m)});
  return seeded(sizes, Key(seed, "samples"), [samplers](Streams& random, Weights x, Weights y) {
    (*samplers)[0].draw(random.main, random.spare, x);
    (*samplers)[1].draw(random.main, random.spare, y);
  });
}

DrawSource seeded(Sizes sizes, Key key, std::function<void(Streams&, Weights, Weights)> draw) {
  return [=, spare_key = key.with("spare")](Index first, Index count) {
    return Resamples{count, sizes, [=](Index b, Weights r, Weights s) {
                       Streams random{{key, first + b}, {spare_key, first + b}};
                       draw(random, r, s);
                     }};
  };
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
