#pragma once

#include <optional>

#include "transport/line_solvers.hpp"

namespace pwinfer {

/// Two samples as lists of equally heavy observations. Their cost along a direction needs only
/// their sorted positions, which is several times cheaper than the order of the points.
class Observations {
 public:
  /// Nothing unless each side's masses are small multiples of its least one.
  static std::optional<Observations> of(const Vector& r, const Vector& s);

  [[nodiscard]] PowerSum cost(const Eigen::Ref<const Vector>& projections, double p) const;

 private:
  std::array<Order, 2> points_;
  std::array<Vector, 2> masses_;
};

}  // namespace pwinfer
