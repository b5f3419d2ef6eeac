#include "distance/line_cost.hpp"

#include "transport/line/problems.hpp"

namespace pwinfer {

double LineCost::value(const Projections& points, double /*tolerance*/, Matrix* gradient) {
  const double result = plan_.solve(points.col(0));
  if (gradient != nullptr) {
    gradient->setZero(points.rows(), 1);
    plan_.add_gradient(gradient->col(0));
  }
  return result;
}

Vector LineCost::derivatives(const Projections& points, const Batch& g, const Batch& h) {
  const LineProblems problems(solver_for_batch(p_, 1, r_, s_, g, h), p_, r_, s_, g, h);
  Line line(points, Vector::Ones(1));
  if (problems.needs_tables()) LineProblems::prepare(line, p_);
  std::vector<PowerSum> sums(g.cols());
  problems.solve({&line, 1}, sums);
  return roots_of(sums, p_);
}

}  // namespace pwinfer
