// The solvers behind a C interface, so that Python can time them and their peers on the same
// arrays. The bare solvers' points are column-major and at most 1 apart.
#include "pwinfer/inference.hpp"
#include "transport/entropic/solver.hpp"
#include "transport/exact/problems.hpp"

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

// The permutation test's p-value and the slope interval's ends, from draws that move every row.
extern "C" double on_rows(const double* x, const double* y, Index n, Index m, Index dimension,
                          Index frames, Index draws, Index seed, double* out) {
  const Samples samples = pool(Array(x, n, dimension), Array(y, m, dimension));
  const Draws some{draws, static_cast<std::uint64_t>(seed)};
  const auto lines = prepare_distance(samples.points, {.n_projections = frames, .seed = some.seed});
  const TestResult test = permutation_test(*lines, samples, some);
  const Interval interval = slope_interval(*lines, samples, test, 0.95, some);
  out[0] = interval.lower;
  out[1] = interval.upper;
  return test.p_value;
}

// One of the survey's tasks, on row-major points. Without counts, each row is an observation.
extern "C" double perform(Index task, const double* x, const double* y, const double* a,
                          const double* b, Index n, Index m, Index dimension, Index counts,
                          Index name, double p, Index k, double lambda, Index frames, Index draws) {
  using Stride = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  const Eigen::Map<const Matrix, 0, Stride> first(x, n, dimension, {1, dimension});
  const Eigen::Map<const Matrix, 0, Stride> second(y, m, dimension, {1, dimension});
  DistanceOptions options{static_cast<DistanceName>(name), p, k, lambda, frames};
  if (task == 0 && counts == 0) return distance(first, second, options).value;
  const Samples samples =
      counts == 0 ? pool(first, second) : Samples{first, Array(a, n, 1), Array(b, n, 1)};
  if (task == 0) return distance(samples, options).value;
  if (task > 1) options.search = Search::quick;
  const auto prepared = prepare_distance(samples.points, options);
  if (task == 2) return permutation_test(*prepared, samples, {draws}).p_value;
  if (task == 3) return slope_interval(*prepared, samples, {}, 0.95, {draws}).upper;
  if (!is_maximum(options.name)) return limit_test(*prepared, samples, {draws}).p_value;
  return limit_interval(*prepared, samples, 0.95, {draws}).upper;
}
