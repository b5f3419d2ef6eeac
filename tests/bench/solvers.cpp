// The solvers behind a C interface, so that Python can time them and their peers on the same
// arrays. Points are column-major and at most 1 apart.
#include "pwinfer/distance.hpp"
#include "transport/entropic.hpp"
#include "transport/exact_problems.hpp"

using namespace pwinfer;
using Array = Eigen::Map<const Matrix>;

extern "C" double entropic(const double* x, const double* y, const double* r, const double* s,
                           Index size, Index dimension, double lambda, double tolerance) {
  Costs costs;
  costs.fill(Array(x, size, dimension), Array(y, size, dimension), 2);
  EntropicSolver solver(Array(r, size, 1), Array(s, size, 1));
  solver.solve(costs, 1 / lambda, tolerance);
  return solver.cost();
}

// The last problem's cost. The first solve, which the others restart from, is part of the time.
extern "C" double exact(const double* points, const double* r, const double* s, Index size,
                        Index dimension, Index count) {
  std::vector<PowerSum> sums(count);
  ExactProblems(2, Array(r, size, count), Array(s, size, count), {}, {})
      .solve(Array(points, size, dimension), sums);
  return sums.back().in_units_of(1, 2);
}

extern "C" double prw(const double* x, const double* y, Index size, Index dimension, Index k,
                      double lambda) {
  return distance(pool(Array(x, size, dimension), Array(y, size, dimension)),
                  {.name = DistanceName::prw, .k = k, .lambda = lambda})
      .value;
}

extern "C" double sliced(const double* x, const double* y, Index size, Index dimension,
                         Index directions) {
  return distance(pool(Array(x, size, dimension), Array(y, size, dimension)),
                  {.n_projections = directions})
      .value;
}
