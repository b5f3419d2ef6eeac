#pragma once

#include <span>

#include "core/power_sum.hpp"

namespace pwinfer {

/// The derivatives of exact transport at r = s, where every point has mass. Each is the cost of
/// moving a column of `excess` from its positive to its negative entries along shortest paths. That
/// problem has a quarter of the arcs of the general one.
void add_null_slopes(const Matrix& points, double p, const Batch& excess, std::span<PowerSum> sums);

}  // namespace pwinfer
