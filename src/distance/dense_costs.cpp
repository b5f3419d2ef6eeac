#include "distance/frame_cost.hpp"
#include "transport/entropic/solver.hpp"
#include "transport/exact/problems.hpp"
#include "transport/exact/transport.hpp"

namespace pwinfer {
namespace {

// Solvers with a matrix of costs work on the cells that have mass.
class DenseCost : public FrameCost {
 protected:
  DenseCost(const Vector& r, const Vector& s, double p)
      : p_(p), r_(r), s_(s), rows_(occupied(r)), columns_(occupied(s)) {
    require_room_for_costs(std::ssize(rows_), std::ssize(columns_));
  }

  double p_;
  Vector r_;
  Vector s_;
  Order rows_;
  Order columns_;
};

class SimplexCost final : public DenseCost {
 public:
  SimplexCost(const Vector& r, const Vector& s, double p) : DenseCost(r, s, p), transport_(p) {}

  double value(const Projections& points, double /*tolerance*/, Matrix* gradient) override {
    const double result =
        transport_
            .solve(rows_of(points, rows_), rows_of(points, columns_), rows_of(r_, rows_),
                   rows_of(s_, columns_), std::exchange(is_warm_, true))
            .root(p_);
    if (gradient == nullptr) return result;
    gradient->setZero(points.rows(), points.cols());
    transport_.simplex().for_each_arc([&](int i, int j, double mass) {
      const auto move = points.row(rows_[i]) - points.row(columns_[j]);
      const double length = move.norm();
      if (length == 0 || result == 0) return;
      const double pull = mass * (p_ == 1 ? 1 : signed_power(length / result, p_ - 1)) / length;
      gradient->row(rows_[i]) += pull * move;
      gradient->row(columns_[j]) -= pull * move;
    });
    return result;
  }

  Vector derivatives(const Projections& points, const Batch& g, const Batch& h) override {
    return ExactProblems(p_, r_, s_, g, h).roots(points);
  }

 private:
  ExactTransport transport_;
  bool is_warm_ = false;
};

class EntropicCost final : public DenseCost {
 public:
  EntropicCost(const Vector& r, const Vector& s, double p, double sharpness)
      : DenseCost(r, s, p),
        sharpness_(sharpness),
        solver_(rows_of(r, rows_), rows_of(s, columns_)) {}

  double value(const Projections& points, double tolerance, Matrix* gradient) override {
    x_ = rows_of(points, rows_);
    y_ = rows_of(points, columns_);
    costs_.fill(x_, y_, p_);
    if (gradient == nullptr) {
      solver_.solve(costs_, sharpness_, std::max(tolerance, 1e-13));
      return signed_power(solver_.cost(), 1 / p_);
    }
    // The sensitivities leave an error of second order.
    const double first_order = 0.1 * std::sqrt(tolerance);
    solver_.solve(costs_, sharpness_, first_order);
    const double cost = solver_.cost_with_sensitivities(first_order);
    const double result = signed_power(cost, 1 / p_);
    gradient->setZero(points.rows(), points.cols());
    if (cost == 0) return 0;
    point_gradients(solver_.plan(), costs_, {solver_.a(), solver_.b(), sharpness_}, p_, x_, y_,
                    x_gradient_, y_gradient_);
    const double chain = result / (p_ * cost);
    for (Index c = 0; c < points.cols(); ++c) {
      for (Index i = 0; i < x_.rows(); ++i) (*gradient)(rows_[i], c) += chain * x_gradient_(i, c);
      for (Index j = 0; j < y_.rows(); ++j)
        (*gradient)(columns_[j], c) += chain * y_gradient_(j, c);
    }
    return result;
  }

  Vector derivatives(const Projections& points, const Batch& g, const Batch& h) override {
    value(points, 1e-12, nullptr);
    solver_.cost_with_sensitivities(1e-11);
    const Vector b = solver_.b().head(y_.rows());
    const Vector slopes =
        along(g, r_, rows_, solver_.a(), points,
              {y_, solver_.column_potentials().head(y_.rows()), b}) +
        along(h, s_, columns_, b, points, {x_, solver_.row_potentials(), solver_.a()});
    return slopes.unaryExpr([&](double slope) { return signed_power(slope, 1 / p_); });
  }

 private:
  struct Side {
    const Matrix& points;
    Vector potentials;
    const Vector& sensitivities;
  };

  // One side's part of the derivatives. A vanishing mass in an empty cell would spread over the
  // other side by its potentials, which gives that cell's sensitivity.
  [[nodiscard]] Vector along(const Batch& direction, const Vector& mass, const Order& cells,
                             const Vector& sensitivities, const Projections& points,
                             const Side& other) const {
    Vector all = Vector::Zero(mass.size());
    for (Index i = 0; i < sensitivities.size(); ++i) all[cells[i]] = sensitivities[i];
    Order filled = occupied(mass, direction);
    std::erase_if(filled, [&](Index i) { return mass[i] > 0; });
    if (!filled.empty()) {
      Costs costs;
      costs.fill(rows_of(points, filled), other.points, p_);
      Vector potentials = Vector::Constant(costs.stride(), -HUGE_VAL);
      potentials.head(costs.columns()) = other.potentials;
      PaddedMatrix spread;
      Vector shifts;
      build_kernel(costs, sharpness_, potentials, spread, shifts);
      for (Index i = 0; i < costs.rows(); ++i) {
        const auto shares = spread.matrix().row(i).eval();
        all[filled[i]] =
            shares.dot(costs.matrix().row(i) - other.sensitivities.transpose()) / shares.sum();
      }
    }
    return direction.transpose() * all;
  }

  double sharpness_;
  EntropicSolver solver_;
  Costs costs_;
  Matrix x_;
  Matrix y_;
  Matrix x_gradient_;
  Matrix y_gradient_;
};

}  // namespace

std::unique_ptr<FrameCost> simplex_cost(const Vector& r, const Vector& s, double p) {
  return std::make_unique<SimplexCost>(r, s, p);
}

std::unique_ptr<FrameCost> entropic_cost(const Vector& r, const Vector& s, double p, double lambda,
                                         double unit) {
  const double sharpness = std::min(std::exp(p * std::log(unit) - std::log(lambda)), 1e300);
  return std::make_unique<EntropicCost>(r, s, p, sharpness);
}

}  // namespace pwinfer
