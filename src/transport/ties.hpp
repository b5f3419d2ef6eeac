// The one rule for ties, which every solver on a line follows.
//
// Cumulative sums within the tolerance are equal, so rounding carries no sliver of mass across a
// gap, whose cost may be huge. In a derivative, equal sums are ordered as an infinitely short step
// along the direction would order them.
#pragma once

#include "pwinfer/types.hpp"

namespace pwinfer {

/// The most that rounding can change a cumulative sum of that many probabilities.
inline double tie_tolerance(Index points) { return static_cast<double>(points + 2) * 0x1p-53; }

}  // namespace pwinfer
