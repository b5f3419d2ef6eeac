#pragma once

#include "transport/entropic/kernels.hpp"

namespace pwinfer {

/// Entropic transport between two positive probability vectors. Each solve starts from the last.
///
/// It maximises the semi-dual in the columns' potentials, so the rows' sums are always exact.
/// Sinkhorn steps run while they converge fast, and damped Newton steps after that. A small lambda
/// is reached through a falling sequence, and the potentials are folded into the kernel whenever
/// they drift, so nothing underflows.
class EntropicSolver {
 public:
  EntropicSolver(Vector r, const Vector& s);

  /// Until the columns' sums are within `tolerance` of s in total. `sharpness` is 1 / lambda.
  /// The costs must outlive the calls that follow. Throws a SolverError if it does not converge.
  void solve(const Costs& costs, double sharpness, double tolerance);

  /// The plan's transport cost, without the entropy.
  double cost();

  /// The same with its first-order error removed. It also finds a and b, to that relative
  /// tolerance.
  double cost_with_sensitivities(double tolerance);

  /// The cost's gradients in r and s. `b` is padded.
  [[nodiscard]] const Vector& a() const { return a_; }
  [[nodiscard]] const Vector& b() const { return b_; }

  /// f and g, for which the plan is exp(f_i + g_j - C_ij / lambda).
  [[nodiscard]] Vector row_potentials() const;
  [[nodiscard]] Vector column_potentials() const;

  [[nodiscard]] ScaledPlan plan() const { return {kernel_, point_.v, point_.dots, r_}; }

 private:
  struct Point {
    Vector v;        // the columns' scalings
    Vector dots;     // K v
    Vector columns;  // the plan's column sums
    double error = 0;
  };

  void evaluate(Point& point) const;
  void rebuild();
  bool anneal(double sharpness, double tolerance, double factor);
  bool converge(double tolerance, int steps);
  bool newton_step(double tolerance);
  void solve_hessian(const Vector& right, double damping, double tolerance, Vector& x);
  void solve_directly(const Vector& right, double damping, Vector& x) const;

  Vector r_;
  Vector s_;
  const Costs* costs_ = nullptr;
  double sharpness_ = 0;
  bool is_warm_ = false;
  bool is_stiff_ = false;  // conjugate gradients have failed on this problem
  Vector g_;
  Vector shifts_;
  PaddedMatrix kernel_;
  Point point_;
  Point trial_;
  Vector a_;
  Vector b_;
  Vector excesses_;
};

}  // namespace pwinfer
