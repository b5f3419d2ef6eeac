#pragma once

#include "core/sampler.hpp"
#include "pwinfer/distance.hpp"

namespace pwinfer {

/// Independent samples from r and s. A replication's pair depends on the seed and its index alone.
class PairSampler {
 public:
  PairSampler(const Vector& r, const Vector& s, Sizes sizes, std::uint64_t seed);

  /// That many replications from `first`. The sampler must outlive them.
  [[nodiscard]] Resamples resamples(Index first, Index count) const;

  /// One replication's counts.
  [[nodiscard]] std::array<Vector, 2> counts(Index replication) const;

 private:
  Index points_;
  Sizes sizes_;
  Sampler r_;
  Sampler s_;
  Key key_;
  Key spare_key_;
};

}  // namespace pwinfer
