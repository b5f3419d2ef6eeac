#pragma once

#include "pwinfer/types.hpp"

namespace pwinfer {

/// The most that rounding can change a cumulative sum of that many probabilities.
inline double tie_tolerance(Index points) { return static_cast<double>(points + 2) * 0x1p-53; }

}  // namespace pwinfer
