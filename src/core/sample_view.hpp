#pragma once

#include "core/point_list.hpp"

namespace pwinfer {

/// Valid Samples whose points are read where they lie.
struct SampleView {
  PointList points;
  Vector r;
  Vector s;

  static SampleView of(const Samples& samples) { return on(samples.points, samples.r, samples.s); }
  static SampleView on(const Points& points, const Vector& r, const Vector& s);

  /// The rows of `x` and then those of `y`. Empty weights count each row once.
  static SampleView of(const Points& x, const Points& y, const Vector& x_weights,
                       const Vector& y_weights);

  /// With the points sorted and repeated ones merged, so that the order of the rows has no effect.
  /// `places`, unless it is null, gets each row's point in the result.
  [[nodiscard]] SampleView merged(Order* places = nullptr) const;

  /// Puts the points in the order in which they lie, which is the fastest to read.
  void follow_memory();

  [[nodiscard]] Samples copy() const { return {points.matrix(), r, s}; }
};

}  // namespace pwinfer
