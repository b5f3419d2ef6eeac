// The laws as blocks of replications, for callers that schedule the blocks themselves.
// The distance must outlive them.
#pragma once

#include "core/loops.hpp"
#include "core/power_sum.hpp"
#include "pwinfer/laws.hpp"
#include "resampling/draws.hpp"

namespace pwinfer {

/// scale (W - centre) for each draw.
BlockFunction statistic_blocks(const Distance& distance, DrawSource draws, double scale,
                               double centre = 0);

BlockFunction finite_sample_blocks(const Distance& distance, const Vector& r, const Vector& s,
                                   Sizes sizes, std::optional<double> centre, std::uint64_t seed);

BlockFunction limit_blocks(const Distance& distance, const Vector& r, const Vector& s, Sizes sizes,
                           std::uint64_t seed);

/// Turns rooted derivatives of T into derivatives of W, at a distance of `value` > 0.
inline Vector slopes_of_root(const Vector& derivatives, double value, double p) {
  return derivatives.unaryExpr(
      [=](double d) { return std::clamp(value / p * signed_power(d / value, p), -1e300, 1e300); });
}

}  // namespace pwinfer
