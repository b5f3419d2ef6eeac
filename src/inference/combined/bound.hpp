#pragma once

#include "pwinfer/data.hpp"
#include "resampling/design.hpp"

namespace pwinfer {

/// A valid p-value that takes no draws, and is small only for a plain difference in the columns.
///
/// Units are matched at random, so that a score's sum under relabelling has independent terms.
/// Chernoff's inequality bounds its tail, and Bonferroni's allows for the number of scores.
double bound_on_p_value(const Design& design, std::span<const Mark> marks, std::uint64_t seed);

/// Bounds the chance that one entry from each list, all equally likely, add up to `total` or more.
double chernoff_bound(std::span<const Vector> lists, double total);

}  // namespace pwinfer
