// Each line solver is forced in turn, and checked against a linear programme. Small counts on whole
// positions give many ties and empty cells.
#include "pwinfer/distance.hpp"
#include "resampling/draws.hpp"
#include "support/fixtures.hpp"
#include "transport/line/observations.hpp"
#include "transport/line/plan.hpp"
#include "transport/line/problems.hpp"

namespace pwinfer {
namespace {

Matrix line_costs(const Vector& points, double p) {
  return (points.replicate(1, points.size()).rowwise() - points.transpose()).array().abs().pow(p);
}

struct Problem {
  Problem(Stream& stream, Index size, Index count)
      : points(size),
        total(1 + below(2 * size, stream)),
        r(size, count),
        s(size, count),
        p(static_cast<double>(1 + below(3, stream))) {
    for (double& point : points) point = static_cast<double>(below(3 * size, stream));
    for (Index b = 0; b < count; ++b) {
      r.col(b) = random_counts(size, total, stream);
      s.col(b) = below(4, stream) == 0 ? Vector(r.col(b)) : random_counts(size, total, stream);
    }
  }

  [[nodiscard]] Batch shares(const Batch& counts) const {
    return counts / static_cast<double>(total);
  }

  // The solvers want positions at most 1 apart.
  static constexpr double span = 1024;
  [[nodiscard]] Vector positions() const { return points / span; }

  // The result for problem b of `count`, in the units of the points.
  [[nodiscard]] double solve(LineSolver solver, const Batch& g, const Batch& h, Index b) const {
    const Batch x = shares(r);
    const Batch y = shares(s);
    const LineProblems problems(solver, p, x, y, g, h);
    Line line(positions(), Vector::Ones(1));
    LineProblems::prepare(line, p);
    std::vector<PowerSum> sums(problems.count());
    problems.solve({&line, 1}, sums);
    return sums[b].in_units_of(1 / span, p);
  }

  [[nodiscard]] double least_cost(Index b) const {
    return lp_cost(r.col(b), s.col(b), line_costs(points, p)) / static_cast<double>(total);
  }

  Vector points;
  Index total;
  Batch r;
  Batch s;
  double p;
};

// Towards a random sample, which lies on the support unless `fill` is set.
Vector random_direction(const Vector& counts, bool fill, Stream& stream) {
  Vector target = Vector::Zero(counts.size());
  while (target.sum() < counts.sum()) {
    const Index cell = below(counts.size(), stream);
    if (fill || counts[cell] > 0) target[cell] += 1;
  }
  return target - counts;
}

void check_values(LineSolver solver, Stream& stream, Index size, Index count) {
  const Problem problem(stream, size, count);
  const Index b = below(count, stream);
  const double expected = problem.least_cost(b);
  on_every_target(
      [&] { EXPECT_NEAR(problem.solve(solver, {}, {}, b), expected, 1e-11 * expected); });
}

void check_derivatives(LineSolver solver, Stream& stream, Index size, Index count) {
  const bool shared = solver == LineSolver::walk || below(2, stream) == 0;
  const bool fill = solver != LineSolver::walk && below(2, stream) == 0;
  const Problem problem(stream, size, shared ? 1 : count);
  Batch g(size, count);
  Batch h(size, count);
  for (Index b = 0; b < count; ++b) {
    g.col(b) = random_direction(problem.r.col(shared ? 0 : b), fill, stream);
    h.col(b) = random_direction(problem.s.col(shared ? 0 : b), fill, stream);
  }
  const Index b = below(count, stream);
  const Matrix costs = line_costs(problem.points, problem.p);
  const double expected = lp_slope(problem.r.col(shared ? 0 : b), problem.s.col(shared ? 0 : b),
                                   g.col(b), h.col(b), costs);
  const auto check = [&](double slope) {
    EXPECT_NEAR(slope, expected, 1e-11 * (1 + costs.maxCoeff()));
  };
  const auto chosen = prepare_distance(problem.points, {.p = problem.p});
  on_every_target([&] {
    check(problem.solve(solver, g, h, b));
    check(signed_power(
        chosen->derivatives(problem.shares(problem.r), problem.shares(problem.s), g, h)[b],
        problem.p));
  });
}

// A pair of samples of any sizes, and resamples of the same sizes.
void check_resamples(Stream& stream, Index size, Index count) {
  Vector points(size);
  for (double& point : points) point = static_cast<double>(below(size, stream));
  const Index n = 1 + below(2 * size, stream);
  const Index m = below(2, stream) == 0 ? n : 1 + below(2 * size, stream);
  Batch r(size, count + 1);
  Batch s(size, count + 1);
  for (Index b = 0; b <= count; ++b) {
    r.col(b) = random_counts(size, n, stream);
    s.col(b) = random_counts(size, m, stream);
  }
  const Resamples resamples{count, {n, m}, [&](Index b, auto x, auto y) {
                              x = r.col(b);
                              y = s.col(b);
                            }};

  const auto p = static_cast<double>(1 + below(3, stream));
  const auto distance = prepare_distance(points, {.p = p});
  const Matrix costs = line_costs(points, p);
  const Index b = below(count, stream);
  const Batch x = r * static_cast<double>(m);
  const Batch y = s * static_cast<double>(n);
  const auto total = static_cast<double>(n * m);
  const double cost = lp_cost(x.col(b), y.col(b), costs) / total;
  const auto slope = [&](Index from, Index to) {
    return lp_slope(x.col(from), y.col(from), x.col(to) - x.col(from), y.col(to) - y.col(from),
                    costs) /
           total;
  };
  const std::array slopes{slope(count, b), -slope(b, count)};
  on_every_target([&] {
    EXPECT_NEAR(std::pow(distance->resampled_values(resamples)[b], p), cost, 1e-11 * cost);
    EXPECT_NEAR(std::pow(distance->estimate(x.col(b) / total, y.col(b) / total).value, p), cost,
                1e-11 * cost);
    const Matrix ends =
        distance->end_derivatives(x.col(count) / total, y.col(count) / total, resamples);
    for (const Index end : {0, 1})
      EXPECT_NEAR(signed_power(ends(b, end), p), slopes[end], 1e-11 * (1 + costs.maxCoeff()));
  });
}

TEST(Line, ResamplesOfAnySizesEqualTheLinearProgramme) {
  for_all(400, [](Stream& stream) {
    check_resamples(stream, 15 + below(30, stream), 1 + below(9, stream));
  });
  for_all(20, [](Stream& stream) { check_resamples(stream, 40, 70); });
}

TEST(Line, ResamplesOfALargeSpaceEqualTheirBatches) {
  for (const double p : {1.0, 2.5}) {
    Stream stream(Key(1, "large"), 0);
    const Samples samples =
        pool(normal_matrix(30'000, 3, stream), normal_matrix(40'000, 3, stream));
    const Vector r = normalized(samples.r);
    const Vector s = normalized(samples.s);
    const DrawSource draws = samples_from(r, s, {30'000, 40'000}, 1);
    const Resamples some = draws(0, 3);
    const auto distance = prepare_distance(samples.points, {.p = p, .n_projections = 3});
    EXPECT_TRUE(distance->resampled_values(some).isApprox(
        distance->Distance::resampled_values(some), 1e-9));
  }
}

TEST(Line, TheBandsValuesEqualTheLinearProgramme) {
  for_all(200, [](Stream& stream) {
    check_values(LineSolver::band, stream, 1 + below(60, stream), 1 + below(40, stream));
  });
}

TEST(Line, MergedValuesEqualTheLinearProgramme) {
  for_all(200, [](Stream& stream) {
    check_values(LineSolver::merge, stream, 1 + below(60, stream), 1 + below(20, stream));
  });
  for_all(10, [](Stream& stream) { check_values(LineSolver::merge, stream, 300, 40); });
}

TEST(Line, DerivativesEqualTheLinearProgrammeAtTiesAndEmptyCells) {
  for (const LineSolver solver : {LineSolver::band, LineSolver::walk, LineSolver::merge}) {
    SCOPED_TRACE(static_cast<int>(solver));
    for_all(200, [&](Stream& stream) {
      check_derivatives(solver, stream, 1 + below(40, stream), 1 + below(40, stream));
    });
    for_all(10, [&](Stream& stream) { check_derivatives(solver, stream, 250, 40); });
  }
}

TEST(Line, RanksEqualTheLinearProgramme) {
  for_all(200, [](Stream& stream) {
    const Index count = 1 + below(70, stream);
    const Problem problem(stream, 1 + below(40, stream), count);
    CountPair counts{Counts(problem.points.size(), count), Counts(problem.points.size(), count)};
    for (Index b = 0; b < count; ++b)
      ASSERT_TRUE(counts[0].set(b, problem.r.col(b)) && counts[1].set(b, problem.s.col(b)));
    const Line line(problem.positions(), Vector::Ones(1));
    const Index b = below(count, stream);
    const double expected = problem.least_cost(b) / std::pow(Problem::span, problem.p);
    on_every_target([&] {
      std::vector<PowerSum> sums(count);
      ObservationBatch(counts).add_costs({&line, 1}, problem.p, sums);
      EXPECT_NEAR(sums[b].sum, expected, 1e-11 * expected);
    });
  });
}

TEST(Line, SortingAndPlansEqualTheLinearProgramme) {
  for_all(200, [](Stream& stream) {
    const Problem problem(stream, 1 + below(40, stream), 1);
    // Counts are known by a point with one observation. Alone, such points have a fixed plan.
    std::array<Vector, 2> counts{problem.r, problem.s};
    for (Vector& side : counts) {
      side[0] = 1;
      if (problem.total % 3 == 0) side = side.cwiseMin(1);
    }
    const Vector& r = counts[0];
    const Vector& s = counts[1];
    const double expected =
        lp_cost(r * s.sum(), s * r.sum(), line_costs(problem.points, problem.p)) /
        (r.sum() * s.sum() * std::pow(Problem::span, problem.p));
    const Observations observations =
        Observations::of(normalized(r), normalized(s), problem.p).value();
    on_every_target([&] {
      EXPECT_NEAR(observations.cost(problem.positions()), expected, 1e-11 * expected);
      LinePlan plan(normalized(r), normalized(s), problem.p);
      EXPECT_NEAR(std::pow(plan.solve(problem.positions()), problem.p), expected, 1e-11 * expected);
    });
  });
}

TEST(Line, AGapBetweenLevelsIsNoTieHoweverTheDirectionPoints) {
  // The first levels are 1e-12 apart, and the direction closes that gap.
  const Batch r = vec({0.5, 0.5, 0, 0});
  const Batch s = vec({0, 0, 0.5 + 1e-12, 0.5 - 1e-12});
  const Batch g = vec({1, -1, 0, 0});
  const Batch h = Batch::Zero(4, 1);
  Line line(vec({0, 0.25, 0.5, 1}), Vector::Ones(1));
  LineProblems::prepare(line, 2);
  for (const LineSolver solver : {LineSolver::band, LineSolver::walk, LineSolver::merge}) {
    on_every_target([&] {
      PowerSum slope;
      LineProblems(solver, 2, r, s, g, h).solve({&line, 1}, {&slope, 1});
      EXPECT_NEAR(slope.sum, 0.5 * 0.5 - 0.25 * 0.25, 1e-15) << static_cast<int>(solver);
    });
  }
}

TEST(Line, AResampleThatKeepsAnOutlierOwesItNoSlope) {
  Stream stream(Key(1, "outlier"), 0);
  Vector points = normal_matrix(70, 1, stream);
  Vector r = Vector::Zero(70);
  r.head(35).setOnes();
  Vector s = Vector::Ones(70) - r;
  Vector far_r = r;
  far_r.segment(1, 34) = random_counts(34, 34, stream);
  const Resamples resamples{1, {35, 35}, [&](Index, auto x, auto y) {
                              x = far_r;
                              y = s;
                            }};
  for (const double p : {2.0, 40.0}) {
    const auto slopes = [&](double outlier) {
      points[0] = outlier;
      return prepare_distance(points, {.p = p})->end_derivatives(r / 35, s / 35, resamples);
    };
    on_every_target([&] { EXPECT_TRUE(slopes(1e6).isApprox(slopes(10), 1e-8)) << p; });
  }
}

TEST(Line, RealOrdersEqualTheSortedMatching) {
  for_all(60, [](Stream& stream) {
    const Index n = 1 + below(200, stream);
    Vector x = normal_matrix(n, 1, stream);
    Vector y = normal_matrix(n, 1, stream);
    const Samples samples = pool(x, y);
    std::sort(x.begin(), x.end());
    std::sort(y.begin(), y.end());
    for (const double p : {1.01, 1.5, 2.7, 9.0, 40.0}) {
      const double expected = std::pow((x - y).array().abs().pow(p).mean(), 1 / p);
      const auto distance = prepare_distance(samples.points, {.p = p});
      on_every_target([&] {
        for (const Index copies : {1, 8}) {
          const Vector values = distance->values(normalized(samples.r).replicate(1, copies),
                                                 normalized(samples.s).replicate(1, copies));
          EXPECT_NEAR(values[0], expected, 1e-11 * expected) << p;
        }
      });
    }
  });
}

TEST(Line, RoundingCarriesNoMassAcrossAHugeGap) {
  // 0.1 + 0.2 is not 0.3 in doubles.
  const Vector r = vec({0.1, 0.2, 0, 0.7});
  const Vector s = vec({0, 0, 0.3, 0.7});
  for (const double p : {1.0, 2.0, 3.0, 200.0}) {
    const auto distance = prepare_distance(vec({0, 1, 2, 1e12}), {.p = p});
    const double expected = 2 * std::pow(0.1 + 0.2 * std::pow(0.5, p), 1 / p);
    for (const Index copies : {1, 8}) {
      EXPECT_NEAR(distance->values(r.replicate(1, copies), s.replicate(1, copies))[0], expected,
                  1e-10)
          << p;
    }
  }
}

TEST(Line, RefusesImpossibleDirections) {
  const auto distance = prepare_distance(vec({0, 1}), {});
  const Vector r = vec({1, 0});
  const auto along = [&](const Vector& g) {
    return [&, g] { return distance->derivatives(r, r, g, 0 * g); };
  };
  EXPECT_THAT(along(vec({1, -1})), refuses("empty cell"));
  EXPECT_THAT(along(vec({1, 1})), refuses("sum to zero"));
  EXPECT_THAT([&] { return distance->value(vec({1, 1}), r); }, refuses("sum to one"));
}

}  // namespace
}  // namespace pwinfer
