// Cuts the pooled rows into cells along a line, without looking at their labels.
#pragma once

#include <array>

#include "core/sort.hpp"

namespace pwinfer {

/// Enough for a score to lose under 2% of its information.
constexpr Index most_cells = 32;

struct Cells {
  std::vector<std::uint8_t> of_point;
  std::array<std::uint32_t, most_cells> sizes{};  ///< in points
  Vector shares;     ///< of the observations in each, in the line's order; some may be 0
  double known = 1;  ///< the share of all observations that those cover
};

class Cutter {
 public:
  /// `counts` has the observations at each point.
  explicit Cutter(const Vector& counts);

  /// Cuts near those shares of the observations, and never between equal values.
  [[nodiscard]] Cells cut(const Eigen::Ref<const Vector>& values, std::span<const double> at) const;

  /// Cuts that are closer in both tails.
  [[nodiscard]] Cells cut(const Eigen::Ref<const Vector>& values) const;

  /// Some hundreds of the observations, spread evenly over all.
  Order sample;
  Vector shares;  ///< of the observations at each point

 private:
  bool is_even_;
};

/// Each cell's normal score, with mean 0 and variance 1; or 0 if one cell has all.
Vector normal_scores(const Cells& cells);

/// A row for each cell, and scores that measure location, spread, skew and tails, as many as are
/// wanted. They are orthonormal under the cells' shares, or 0 where the cells are too few.
Matrix shape_scores(const Cells& cells, Index count);

/// Centres each column and gives it variance 1, or makes it 0.
void standardize_scores(const Cells& cells, Eigen::Ref<Matrix> scores);

}  // namespace pwinfer
