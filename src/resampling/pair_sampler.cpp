#include "resampling/pair_sampler.hpp"

namespace pwinfer {

PairSampler::PairSampler(const Vector& r, const Vector& s, Sizes sizes, std::uint64_t seed)
    : points_(r.size()),
      sizes_(sizes),
      r_(Sampler::with_replacement(r, sizes.n)),
      s_(Sampler::with_replacement(s, sizes.m)),
      key_(seed, "samples"),
      spare_key_(key_.with("spare")) {}

Resamples PairSampler::resamples(Index first, Index count) const {
  return {count, sizes_,
          [this, first](Index b, const Eigen::Ref<Vector>& r, const Eigen::Ref<Vector>& s) {
            Stream stream(key_, first + b);
            Stream spare(spare_key_, first + b);
            r_.draw(stream, spare, r);
            s_.draw(stream, spare, s);
          }};
}

std::array<Vector, 2> PairSampler::counts(Index replication) const {
  std::array pair{Vector(points_), Vector(points_)};
  resamples(replication, 1).draw(0, pair[0], pair[1]);
  return pair;
}

}  // namespace pwinfer
