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

/// The entropic plan's transport cost. `sharpness` is 1 / lambda.
std::unique_ptr<FrameCost> entropic_cost(const Vector& r, const Vector& s, double p,
                                         double sharpness);

/// Exact transport on a line, by sorting.
class LineCost final : public FrameCost {
 public:
  LineCost(const Vector& r, const Vector& s, double p);

  double value(const Projections& points, double tolerance, Matrix* gradient) override;
  Vector derivatives(const Projections& points, const Batch& g, const Batch& h) override;

  /// The rooted cost of the last plan with the points at other positions.
  double plan_value(const Eigen::Ref<const Vector>& positions);

 private:
  void plan(const Eigen::Ref<const Vector>& positions);

  Batch r_;
  Batch s_;
  double p_;
  std::array<Order, 2> supports_;
  Index moves_ = 0;
  Order sources_;
  Order targets_;
  Eigen::ArrayXd masses_;
  Eigen::ArrayXd pulls_;  // each move's mass times its signed length to the power p - 1
  std::array<Vector, 4> scratch_;
};

}  // namespace pwinfer
