// The ways to move parts, inside each stratum. A draw says how often each part counts in each
// group. The parts must outlive it.
#pragma once

#include "resampling/parts.hpp"

namespace pwinfer {

/// A relabelling deals out the units of one group, keeping their number in each, and swaps the
/// parts of each other unit or not. This counts them, up to `most`.
Index count_relabellings(const Parts& parts, Index most);

/// Whether giving each group the other's parts is a relabelling.
bool can_exchange_groups(const Parts& parts);

Draw random_relabellings(const Parts& parts, std::uint64_t seed);

/// Each but the observed one, once.
Draw other_relabellings(const Parts& parts);

/// Draws units with replacement: those of each group, and those of both with both parts.
Draw bootstrap(const Parts& parts, std::uint64_t seed);

}  // namespace pwinfer
