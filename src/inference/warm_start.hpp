#pragma once

#include "pwinfer/laws.hpp"

namespace pwinfer {

/// Whether replications may climb from the local maxima of (r, s) in place of a full search.
struct WarmStart {
  std::shared_ptr<const Distance> distance;  ///< null when they may not
  Index misses = 0;  ///< pilot replications where that fell short of the full search
};

constexpr Index pilot_replications = 128;

/// Solves a seeded pilot both ways, and allows warm starts only if none of them misses.
WarmStart try_warm_start(const Distance& distance, const Vector& r, const Vector& s, Sizes sizes,
                         std::uint64_t seed);

}  // namespace pwinfer
