#include "inference/pair_sampler.hpp"

#include "core/memory.hpp"

namespace pwinfer {

PairSampler::PairSampler(const Vector& r, const Vector& s, Sizes sizes, std::uint64_t seed)
    : points_(r.size()),
      sizes_(sizes),
      r_(Sampler::with_replacement(r, sizes.n)),
      s_(Sampler::with_replacement(s, sizes.m)),
      key_(seed, "samples"),
      spare_key_(key_.with("spare")) {}

BatchPair PairSampler::counts(Index first, Index count) const {
  BatchPair pair{large_matrix(points_, count), large_matrix(points_, count)};
  for (Index b = 0; b < count; ++b) {
    Stream stream(key_, first + b);
    Stream spare(spare_key_, first + b);
    r_.draw(stream, spare, pair.r.col(b));
    s_.draw(stream, spare, pair.s.col(b));
  }
  return pair;
}

BatchPair PairSampler::frequencies(Index first, Index count) const {
  BatchPair pair = counts(first, count);
  pair.r *= 1 / static_cast<double>(sizes_.n);
  pair.s *= 1 / static_cast<double>(sizes_.m);
  return pair;
}

}  // namespace pwinfer
