#include "transport/exact/simplex.hpp"

#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

// Whole costs from points on a small lattice, so that ties and empty cells are everywhere.
struct Problem {
  explicit Problem(Stream& stream) : total(1 + below(below(2, stream) == 0 ? 30 : 3000, stream)) {
    const Index side = 2 + below(12, stream);
    const auto lattice = [&](Index size) {
      return Matrix(
          Matrix::NullaryExpr(size, 2, [&] { return static_cast<double>(below(side, stream)); }));
    };
    const Matrix x = lattice(1 + below(40, stream));
    const Matrix y = below(3, stream) == 0 ? x : lattice(1 + below(40, stream));
    costs.fill(x, y, 2, 32);
    whole_costs = 1024 * costs.matrix();
    draw(stream);
  }

  void draw(Stream& stream) {
    r = random_counts(costs.rows(), total, stream);
    s = costs.rows() == costs.columns() && below(3, stream) == 0
            ? r
            : random_counts(costs.columns(), total, stream);
  }

  void expect_optimal(const NetworkSimplex& simplex) const {
    const double optimum = lp_cost(r, s, whole_costs) / (1024 * static_cast<double>(total));
    const Vector& u = simplex.basis.u;
    const Vector v = simplex.basis.v.head(s.size());
    EXPECT_NEAR(simplex.cost(), optimum, 1e-13);
    EXPECT_NEAR(u.dot(normalized(r)) + v.dot(normalized(s)), optimum, 1e-13);
    EXPECT_GE(((costs.matrix().colwise() - u).rowwise() - v.transpose()).minCoeff(), -1e-13);
  }

  Index total;
  Costs costs;
  Matrix whole_costs;
  Vector r;
  Vector s;
};

TEST(Simplex, ColdAndWarmSolvesEqualLemonWithNoDualityGap) {
  for_all(1000, [](Stream& stream) {
    Problem problem(stream);
    NetworkSimplex simplex(problem.costs);
    simplex.solve(normalized(problem.r), normalized(problem.s));
    problem.expect_optimal(simplex);
    problem.draw(stream);
    simplex.resolve(normalized(problem.r), normalized(problem.s));
    problem.expect_optimal(simplex);
  });
}

TEST(Simplex, GivesTheSameOptimumOnEveryInstructionSet) {
  on_every_target([] {
    for_all(30, [](Stream& stream) {
      Problem problem(stream);
      NetworkSimplex simplex(problem.costs);
      simplex.solve(normalized(problem.r), normalized(problem.s));
      problem.draw(stream);
      simplex.resolve(normalized(problem.r), normalized(problem.s));
      problem.expect_optimal(simplex);
    });
  });
}

TEST(Simplex, SlopeEqualsTheFiniteDifferenceWithManyDuals) {
  for_all(500, [](Stream& stream) {
    const Problem problem(stream);
    NetworkSimplex simplex(problem.costs);
    simplex.solve(normalized(problem.r), normalized(problem.s));
    for (int repeat = 0; repeat < 2; ++repeat) {
      const Vector g = random_counts(problem.r.size(), problem.total, stream) - problem.r;
      const Vector h = random_counts(problem.s.size(), problem.total, stream) - problem.s;
      EXPECT_NEAR(1024 * simplex.slope(g, h),
                  lp_slope(problem.r, problem.s, g, h, problem.whole_costs), 1e-7);
      problem.expect_optimal(simplex);
    }
  });
}

TEST(Simplex, PotentialsAreFeasibleOnEmptyCells) {
  Costs costs;
  costs.fill(vec({0, 1, 3}), vec({0, 1, 3}), 2, 4);
  NetworkSimplex simplex(costs);
  simplex.solve(vec({1, 0, 0}), vec({0, 0, 1}));
  EXPECT_EQ(16 * simplex.cost(), 9);
  for (int i = 0; i < 9; ++i)
    EXPECT_LE(simplex.basis.u[i / 3] + simplex.basis.v[i % 3], costs(i / 3, i % 3));
}

TEST(Simplex, FailsLoudlyAtItsLimit) {
  Costs costs;
  costs.fill(vec({2, 3, 0, 5, 1, 4}), vec({0, 1, 2, 3, 4, 5}), 2, 8);
  NetworkSimplex simplex(costs);
  simplex.pivots_per_node = 0;
  EXPECT_THROW(simplex.solve(vec({3, 4, 1, 6, 2, 5}) / 21, vec({6, 5, 4, 3, 2, 1}) / 21),
               SolverError);
}

}  // namespace
}  // namespace pwinfer
