#pragma once

#include <array>

#include "pwinfer/types.hpp"

namespace pwinfer {

/// A few columns of weights, stored point by point so that one read serves them all.
struct Bundle {
  using Bytes = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic>;

  /// A bundle has this many columns, or else one.
  static constexpr Index full_width = 8;
  static constexpr Index width_for(Index columns) { return columns < full_width ? 1 : full_width; }

  /// Each column stands for its weights over its entry in `column_totals`.
  Bundle(const Eigen::Ref<const Batch>& columns, Vector column_totals);

  [[nodiscard]] Index width() const { return totals.size(); }
  [[nodiscard]] Index bytes_per_point() const { return counts.rows() + 8 * reals.rows(); }

  Vector totals;
  Bytes counts;  ///< the weights, if they are all small whole numbers
  Matrix reals;  ///< the weights otherwise
};

using BundlePair = std::array<Bundle, 2>;

}  // namespace pwinfer
