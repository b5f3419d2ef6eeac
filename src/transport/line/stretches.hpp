// Transport on a line whose points are gathered into stretches, each with its mass spread evenly.
// As atoms they would put kinks into the cost that the points do not have.
#pragma once

#include <span>
#include <vector>

#include "pwinfer/types.hpp"

namespace pwinfer {

/// From the first point of each to its last, in the line's order.
using Stretches = std::vector<std::array<double, 2>>;

/// Cuts a line without parting equal points, and writes the stretch of each. The `shares` of the
/// points add up to 1, or are empty if they are equal. The `positions` are overwritten.
/// There are about 50 stretches, times the `fineness`.
Stretches cut_into_stretches(std::span<double> positions, const Vector& shares, Index fineness,
                             std::span<std::uint8_t> of_point);

/// Adds `weight` times the cost of each problem. `masses` has a matrix for each side, with
/// `product_rows` problems in its rows and a column for each stretch. Their totals are about 1.
void add_stretch_costs(const Stretches& stretches, const std::array<Eigen::MatrixXf, 2>& masses,
                       double p, double weight, double* costs);

/// No line has more, so that a byte can name each.
constexpr Index most_stretches = 255;
constexpr Index most_fineness = 4;

}  // namespace pwinfer
