#include "transport/entropic/solver.hpp"

#include <fmt/format.h>

#include <Eigen/Cholesky>

#include "core/watch.hpp"
#include "pwinfer/error.hpp"

namespace pwinfer {
namespace {

// A problem whose largest cost is at most this many lambdas needs no annealing.
constexpr double easy_range = 40;

// Scalings beyond this are folded into the kernel.
constexpr double max_drift = 1e12;

constexpr Index max_direct_size = 3000;

}  // namespace

EntropicSolver::EntropicSolver(Vector r, const Vector& s)
    : r_(std::move(r)), s_(Vector::Zero(padded(s.size()))), b_(s_) {
  s_.head(s.size()) = s;
}

void EntropicSolver::evaluate(Point& point) const {
  heartbeat();
  sweep_scalings(kernel_, point.v, r_, point.dots, point.columns);
  point.columns.array() *= point.v.array();
  point.error = (point.columns - s_).lpNorm<1>();
}

void EntropicSolver::rebuild() {
  build_kernel(*costs_, sharpness_, g_, kernel_, shifts_);
  point_.v.setOnes(s_.size());
  evaluate(point_);
}

Vector EntropicSolver::column_potentials() const { return g_.array() + point_.v.array().log(); }

Vector EntropicSolver::row_potentials() const {
  return (r_.array() / point_.dots.array()).log() - shifts_.array();
}

void EntropicSolver::solve(const Costs& costs, double sharpness, double tolerance) {
  costs_ = &costs;
  is_stiff_ = false;
  if (std::exchange(is_warm_, false)) {
    g_ = column_potentials();
    sharpness_ = sharpness;
    rebuild();
    const bool is_near = point_.error < 0.5 || sharpness * costs.largest <= easy_range;
    is_warm_ = is_near && converge(tolerance, 40);
  }
  is_warm_ = is_warm_ || anneal(sharpness, tolerance, 4) || anneal(sharpness, tolerance, 1.5);
  if (!is_warm_) {
    throw SolverError(
        fmt::format("the entropic solver did not converge with lambda at {:.2g} of the largest "
                    "cost; raise lambda, or set it to 0",
                    1 / (sharpness * costs.largest)));
  }
}

bool EntropicSolver::anneal(double sharpness, double tolerance, double factor) {
  const double range = sharpness * costs_->largest;
  if (!(range < 1e15)) return false;
  const Index m = costs_->columns();
  const Vector log_s = s_.head(m).array().log();
  int stage = range > easy_range
                  ? static_cast<int>(std::ceil(std::log(range / easy_range) / std::log(factor)))
                  : 0;
  g_.setConstant(s_.size(), -HUGE_VAL);
  g_.head(m) = log_s;
  for (;; --stage) {
    sharpness_ = sharpness / std::pow(factor, stage);
    rebuild();
    if (stage == 0) return converge(tolerance, 1000);
    converge(0.02 / static_cast<double>(factor < 2 ? 100 * m : 1 + m / 100), 200);
    g_.head(m) = log_s + factor * (column_potentials().head(m) - log_s);
  }
}

bool EntropicSolver::converge(double tolerance, int steps) {
  bool is_fast = true;
  for (; steps > 0 && !(point_.error <= tolerance); --steps) {
    const double before = point_.error;
    if (is_fast || !newton_step(tolerance)) {
      const auto ratios = (s_.array() + 1e-300) / (point_.columns.array() + 1e-300);
      point_.v.array() *= ratios.min(max_drift).max(1 / max_drift);
      evaluate(point_);
      is_fast = point_.error < 0.5 * before;
    }
    if (point_.v.maxCoeff() > max_drift || point_.v.minCoeff() < 1 / max_drift) {
      g_ = column_potentials();
      rebuild();
    }
  }
  return point_.error <= tolerance;
}

// The damping falls with the error, so steps stay short where the plan has almost no curvature.
bool EntropicSolver::newton_step(double tolerance) {
  const Vector gradient = s_ - point_.columns;
  const double error = point_.error;
  const double wanted = std::max(error * std::min(0.1, std::sqrt(error)), 0.3 * tolerance);
  Vector step = Vector::Zero(s_.size());
  solve_hessian(gradient, std::max(0.05 * error, 1e-14), wanted, step);
  step.array() -= s_.dot(step);
  constexpr double longest = 8;
  if (!step.allFinite()) return false;
  for (int attempt = 0; attempt < 8; ++attempt, step *= 0.4) {
    const Vector move = step.cwiseMin(longest).cwiseMax(-longest);
    trial_.v = point_.v.array() * move.array().exp();
    evaluate(trial_);
    // Near the end the gain is lost in rounding, and the error decides.
    if (trial_.error < 0.5 * error ||
        s_.dot(move) - r_.dot((trial_.dots.array() / point_.dots.array()).log().matrix()) >
            (trial_.error < error ? -1e-15 : 1e-15)) {
      std::swap(point_, trial_);
      return true;
    }
  }
  return false;
}

// Conjugate gradients on (diag(columns) - P' diag(1/r) P + damping diag(s)) x = right, from x,
// until the residual adds up to the tolerance.
void EntropicSolver::solve_hessian(const Vector& right, double damping, double tolerance,
                                   Vector& x) {
  if (is_stiff_) return solve_directly(right, damping, x);
  const Vector weights = r_.array() / point_.dots.array().square();
  const Vector own = point_.columns + damping * s_;
  Vector scaled;
  Vector dots;
  Vector product;
  const auto multiply = [&](const Vector& by) {
    heartbeat();
    scaled = by.cwiseProduct(point_.v);
    sweep_products(kernel_, scaled, weights, dots, product);
    product = own.cwiseProduct(by) - point_.v.cwiseProduct(product);
  };
  Vector residual = right;
  if (!x.isZero(0)) {
    multiply(x);
    residual -= product;
  }
  if (residual.lpNorm<1>() <= tolerance) return;

  const bool is_sharp = sharpness_ * costs_->largest > easy_range;
  const Vector inverse = (is_sharp ? Vector(hessian_diagonal(plan()) + damping * s_) : own)
                             .cwiseMax(1e-300)
                             .cwiseInverse();
  Vector direction = inverse.cwiseProduct(residual);
  double energy = residual.dot(direction);
  const Index m = costs_->columns();
  for (Index i = 0; i < 2 * m + 20; ++i) {
    multiply(direction);
    const double curvature = direction.dot(product);
    if (!(curvature > 0)) break;
    x += energy / curvature * direction;
    residual -= energy / curvature * product;
    if (residual.lpNorm<1>() <= tolerance) return;
    const double previous = std::exchange(energy, residual.cwiseAbs2().dot(inverse));
    direction = inverse.cwiseProduct(residual) + energy / previous * direction;
  }
  is_stiff_ = m <= max_direct_size;
  if (is_stiff_) solve_directly(right, damping, x);
}

void EntropicSolver::solve_directly(const Vector& right, double damping, Vector& x) const {
  const Index m = costs_->columns();
  const Vector rows = r_.cwiseSqrt().cwiseQuotient(point_.dots);
  const Matrix root =
      point_.v.head(m).asDiagonal() * kernel_.matrix().transpose() * rows.asDiagonal();
  Matrix hessian = Matrix::Zero(m, m);
  constexpr Index strip = 256;
  for (Index first = 0; first < root.cols(); first += strip) {
    heartbeat();
    hessian.selfadjointView<Eigen::Lower>().rankUpdate(
        root.middleCols(first, std::min(strip, root.cols() - first)), -1);
  }
  // Its rows sum to zero, which gives the diagonal without cancellation.
  hessian.diagonal().setZero();
  const Vector links = hessian.rowwise().sum() + hessian.colwise().sum().transpose();
  hessian.diagonal() = damping * s_.head(m) - (1 + 1e-14) * links;
  x.head(m) = hessian.llt().solve(right.head(m));
}

double EntropicSolver::cost() {
  mean_costs(plan(), *costs_, a_, excesses_);
  return r_.dot(a_);
}

double EntropicSolver::cost_with_sensitivities(double tolerance) {
  const double plain = cost();
  // An error in b counts against lambda in the gradient.
  const double scale = std::max(std::min(plain, 1 / sharpness_) * tolerance, 1e-14 * plain);
  solve_hessian(excesses_, 1e-13, scale, b_);
  if (!b_.allFinite()) throw SolverError("the entropic plan's sensitivities are not finite");
  b_.array() -= s_.dot(b_);
  Vector dots;
  Vector unused;
  sweep_products(kernel_, b_.cwiseProduct(point_.v), r_, dots, unused);
  a_ -= dots.cwiseQuotient(point_.dots);
  return std::max(plain + b_.dot(s_ - point_.columns), 0.0);
}

}  // namespace pwinfer
