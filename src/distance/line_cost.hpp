#pragma once

#include "distance/frame_cost.hpp"
#include "transport/line/plan.hpp"

namespace pwinfer {

/// Exact transport on a line, by sorting.
class LineCost final : public FrameCost {
 public:
  LineCost(const Vector& r, const Vector& s, double p) : r_(r), s_(s), p_(p), plan_(r, s, p) {}

  double value(const Projections& points, double tolerance, Matrix* gradient) override;
  Vector derivatives(const Projections& points, const Batch& g, const Batch& h) override;

  /// The rooted cost of the last plan with the points at other positions.
  double plan_value(const Eigen::Ref<const Vector>& positions) { return plan_.value_at(positions); }

 private:
  Batch r_;
  Batch s_;
  double p_;
  LinePlan plan_;
};

}  // namespace pwinfer
