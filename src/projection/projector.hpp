#pragma once

#include "core/buffer.hpp"
#include "core/point_list.hpp"

namespace pwinfer {

/// Projects the points of a space, after centring them and scaling them to a diameter under 1.
class Projector {
 public:
  explicit Projector(const PointList& points);

  /// One that keeps no copy, for a few projections while the points live. It can only project.
  static Projector in_place(const PointList& points);
  [[nodiscard]] bool is_in_place() const { return source_ != nullptr; }
  [[nodiscard]] Index size() const { return size_; }

  /// The length that 1 stands for.
  [[nodiscard]] double unit() const { return unit_; }

  /// A row for each point and a column for each column of `directions`. The result lives in
  /// `storage`, which a caller keeps to save allocations.
  Eigen::Ref<const Matrix> project(const Eigen::Ref<const Matrix>& directions,
                                   RawBuffer& storage) const;

  /// One point, and one coordinate of every point, as they are projected.
  void copy_point(Index i, Eigen::Ref<Vector> out) const;
  void copy_column(Index j, Eigen::Ref<Vector> out) const;

  /// The transpose of projecting: the sums of the points with the weights in each column.
  [[nodiscard]] Matrix pull_back(const Matrix& weights) const;

  [[nodiscard]] Index dimension() const { return dimension_; }

  /// Callers project this many lines in one pass. Past `many_points`, threads share the result.
  static constexpr Index lines_at_once = 8;
  static constexpr Index many_points = 1 << 17;

  static constexpr Index panel_points = PointList::strip;

 private:
  Projector(const PointList& points, const PointList* source);

  // Stores an entry in the panels that start with that point.
  [[nodiscard]] auto packer(double* panels, Index first) const;

  Index size_;
  Index dimension_;
  double unit_;
  Vector centre_;
  const PointList* source_;
  RawBuffer panels_;  // a few points at a time, one coordinate after another
};

}  // namespace pwinfer
