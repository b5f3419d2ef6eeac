#pragma once

#include "core/sampler.hpp"
#include "pwinfer/laws.hpp"

namespace pwinfer {

struct BatchPair {
  Batch r;
  Batch s;
};

/// Independent samples from r and s. A replication's pair depends on the seed and its index alone.
class PairSampler {
 public:
  PairSampler(const Vector& r, const Vector& s, Sizes sizes, std::uint64_t seed);

  [[nodiscard]] BatchPair counts(Index first, Index count) const;
  [[nodiscard]] BatchPair frequencies(Index first, Index count) const;

 private:
  Index points_;
  Sizes sizes_;
  Sampler r_;
  Sampler s_;
  Key key_;
  Key spare_key_;
};

}  // namespace pwinfer
