#pragma once

#include <functional>

#include "pwinfer/types.hpp"

namespace pwinfer {

/// A non-negative function of a frame's span. It also writes its gradient in the frame's entries.
using FrameFunction = std::function<double(const Matrix& frame, Matrix& gradient)>;

struct Maximum {
  Matrix frame;
  double value = 0;
  bool converged = true;
};

/// Climbs from `start` on the Stiefel manifold until less than `tolerance` of the value is left to
/// gain. Quasi-Newton steps with a weak Wolfe search need no step size, and also follow the ridges
/// of a function with kinks (Lewis and Overton 2013).
Maximum ascend(const FrameFunction& function, const Matrix& start, double tolerance, int max_steps);

/// The root sum of squared sines of the angles between two frames' spans.
double separation(const Matrix& a, const Matrix& b);

/// Frames with less separation than this stand for one maximum.
constexpr double same_maximum = 1e-3;

}  // namespace pwinfer
