// Many units move in a few hundred blocks, so that a draw's cost does not follow the rows
// (Domingo-Enrich, Dwivedi and Mackey, arXiv 2502.07672).
#pragma once

#include "resampling/parts.hpp"

namespace pwinfer {

/// Parts that are already this few need no blocks.
constexpr Index few_parts = 512;

/// Whether that many observations repeat so often that work on their points is the cheaper, and
/// smoothing over the points would hide their lattice.
constexpr bool mostly_repeat(double observations, Index points) {
  return observations > 128 * static_cast<double>(points);
}

/// Whether the units can be dealt one by one, in about the time and memory that the parts take.
bool can_be_dealt(const Parts& parts);

/// Blocks whose relabellings are some of those of the `parts`, so that a test stays exact. `labels`
/// says how many copies of each part lie in each group.
///
/// Inside its stratum, each unit of the smaller group is matched at random with its share of the
/// other's. Sets of one shape are stacked, and a stack's members change places in all its sets.
Parts blocks_to_relabel(const Parts& parts, const Matrix& labels, std::uint64_t seed);

/// Blocks that each hold units of both groups, with their strata in the same proportions. These are
/// the random groups of survey sampling.
Parts blocks_to_resample(const Parts& parts, std::uint64_t seed);

}  // namespace pwinfer
