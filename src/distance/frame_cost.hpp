#pragma once

#include <memory>

#include "core/support.hpp"

namespace pwinfer {

using Projections = Eigen::Ref<const Matrix>;

/// The distance between one pair of distributions as a function of where their points lie, which
/// is at most 1 apart. Each call may start from the one before.
class FrameCost {
 public:
  virtual ~FrameCost() = default;

  /// W to about that relative tolerance. If asked, also its gradient in the points.
  virtual double value(const Projections& points, double tolerance, Matrix* gradient) = 0;

  /// The rooted derivatives of W^p along the columns of (g, h).
  virtual Vector derivatives(const Projections& points, const Batch& g, const Batch& h) = 0;
};

/// Exact transport in any dimension, by the network simplex.
std::unique_ptr<FrameCost> simplex_cost(const Vector& r, const Vector& s, double p);

/// The entropic plan's transport cost. `unit` is the length that 1 stands for.
std::unique_ptr<FrameCost> entropic_cost(const Vector& r, const Vector& s, double p, double lambda,
                                         double unit);

}  // namespace pwinfer
