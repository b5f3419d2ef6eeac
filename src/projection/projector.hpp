#pragma once

#include "core/buffer.hpp"
#include "pwinfer/types.hpp"

namespace pwinfer {

/// A value near the median of each coordinate. Unlike the mean it ignores outliers, so
/// subtracting it costs the bulk of the points no digits.
Vector robust_centre(const Matrix& points);

/// Projects the points of a space, after centring them and scaling them to a diameter under 1.
class Projector {
 public:
  explicit Projector(const Matrix& points);

  /// The length that 1 stands for. It is a power of two, so scaling loses nothing.
  [[nodiscard]] double unit() const { return unit_; }

  /// A row for each point and a column for each column of `directions`. The result lives in
  /// `storage`, which a caller keeps to save allocations.
  Eigen::Ref<const Matrix> project(const Eigen::Ref<const Matrix>& directions,
                                   Buffer& storage) const;

  /// The transpose of projecting: the sums of the points with the weights in each column.
  [[nodiscard]] Matrix pull_back(const Matrix& weights) const;

  [[nodiscard]] Index dimension() const { return dimension_; }

  static constexpr Index panel_points = 16;

 private:
  Index size_;
  Index dimension_;
  double unit_ = 1;
  Buffer panels_;  // a few points at a time, one coordinate after another
};

}  // namespace pwinfer
