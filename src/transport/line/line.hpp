#pragma once

#include <span>

#include "core/buffer.hpp"
#include "core/power_sum.hpp"
#include "core/sort.hpp"

namespace pwinfer {

/// Above this order, costs can underflow unless each solve finds its own unit.
constexpr double max_plain_order = 16;

/// The points that one side may use, in order. `positions` has a column for each direction.
struct UsedPoints {
  static constexpr Index padding = 64;  ///< copies of the last point, for vectors and prefetches

  Index size = 0;
  Order points;
  Matrix positions;
};

/// The points of a space in their order along a direction, which all replications share.
///
/// Directions with the same order have the same optimal plan, so a line may hold several. Moving
/// mass from rank i to rank j then costs the sum over q of weights[q] |positions(i, q) -
/// positions(j, q)|^p. Positions are at most 1 apart.
struct Line {
  /// `projections` has a row for each point and a column for each direction.
  Line(const Eigen::Ref<const Matrix>& projections, Vector direction_weights);
  Line() = default;

  [[nodiscard]] Index size() const { return positions.rows(); }

  void select(const std::vector<char>& is_used, UsedPoints& support) const;

  Order order;
  Matrix positions;
  Vector weights;
  Buffer table;  ///< the band solver's coefficients, once LineProblems::prepare has added them
};

}  // namespace pwinfer
