#pragma once

#include "core/power_sum.hpp"
#include "transport/exact/simplex.hpp"

namespace pwinfer {

/// Exact transport between two sets of points at most 1 apart.
///
/// A few huge costs would swamp the simplex's tolerance, and large orders underflow. So costs that
/// dwarf those in the plan are capped and the problem is solved again. A plan that uses no capped
/// cost is optimal for the true ones.
class ExactTransport {
 public:
  explicit ExactTransport(double p) : p_(p) {}

  /// Solves on new points. If the marginals are the last ones, `same_marginals` saves most pivots.
  PowerSum solve(Matrix x, Matrix y, const Vector& r, const Vector& s, bool same_marginals = false);

  /// Solves for other marginals on the same points, from the basis of the last `solve`.
  PowerSum resolve(const Vector& r, const Vector& s);

  /// The one-sided derivative at the last marginals.
  PowerSum slope(const Vector& g, const Vector& h);

  [[nodiscard]] const NetworkSimplex& simplex() const { return simplex_; }

 private:
  [[nodiscard]] double length(int i, int j) const { return (x_.row(i) - y_.row(j)).norm(); }
  [[nodiscard]] double longest_move() const;
  void use_unit(double unit);
  PowerSum settle();

  double p_;
  Matrix x_;
  Matrix y_;
  double unit_ = 1;
  Costs costs_;
  NetworkSimplex simplex_{costs_};
  NetworkSimplex::Basis start_;
  double start_unit_ = 1;
};

}  // namespace pwinfer
