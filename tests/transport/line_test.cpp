// Batches of every shape reach all the line solvers. Each is checked against a linear programme.
#include "core/power_sum.hpp"
#include "pwinfer/distance.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

Matrix line_costs(const Vector& points, double p) {
  return (points.replicate(1, points.size()).rowwise() - points.transpose()).array().abs().pow(p);
}

struct Problem {
  Problem(Stream& stream, Index size, Index count)
      : points(size), total(1 + below(2 * size, stream)), r(size, count), s(size, count) {
    for (double& point : points) point = static_cast<double>(below(3 * size, stream));
    for (Index b = 0; b < count; ++b) {
      r.col(b) = random_counts(size, total, stream);
      s.col(b) = below(4, stream) == 0 ? Vector(r.col(b)) : random_counts(size, total, stream);
    }
  }

  [[nodiscard]] Batch shares(const Batch& counts) const {
    return counts / static_cast<double>(total);
  }

  Vector points;
  Index total;
  Batch r;
  Batch s;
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

void check_values(Stream& stream, Index size, Index count) {
  const Problem problem(stream, size, count);
  const auto p = static_cast<double>(1 + below(3, stream));
  const auto distance = prepare_distance(problem.points, {.p = p});
  const Index b = below(count, stream);
  const double expected =
      lp_cost(problem.r.col(b), problem.s.col(b), line_costs(problem.points, p)) /
      static_cast<double>(problem.total);
  on_every_target([&] {
    const Vector values = distance->values(problem.shares(problem.r), problem.shares(problem.s));
    EXPECT_NEAR(std::pow(values[b], p), expected, 1e-11 * expected);
  });
}

void check_derivatives(Stream& stream, Index size, Index count) {
  const bool shared = below(2, stream) == 0;
  const bool fill = below(2, stream) == 0;
  const Problem problem(stream, size, shared ? 1 : count);
  Batch g(size, count);
  Batch h(size, count);
  for (Index b = 0; b < count; ++b) {
    g.col(b) = random_direction(problem.r.col(shared ? 0 : b), fill, stream);
    h.col(b) = random_direction(problem.s.col(shared ? 0 : b), fill, stream);
  }
  const auto p = static_cast<double>(1 + below(3, stream));
  const auto distance = prepare_distance(problem.points, {.p = p});
  const Index b = below(count, stream);
  const Matrix costs = line_costs(problem.points, p);
  const double expected = lp_slope(problem.r.col(shared ? 0 : b), problem.s.col(shared ? 0 : b),
                                   g.col(b), h.col(b), costs);
  on_every_target([&] {
    const Vector slopes =
        distance->derivatives(problem.shares(problem.r), problem.shares(problem.s), g, h);
    EXPECT_NEAR(signed_power(slopes[b], p), expected, 1e-11 * (1 + costs.maxCoeff()));
  });
}

// Samples of sizes n and m, where one of the two pairs is the same throughout the batch.
void check_samples(Stream& stream, Index size, Index count) {
  Vector points(size);
  for (double& point : points) point = static_cast<double>(below(size, stream));
  const Index n = 1 + below(size, stream);
  const Index m = below(2, stream) == 0 ? n : 1 + below(size, stream);
  const auto samples = [&](Index total, Index distinct) {
    Batch counts(size, distinct);
    for (auto column : counts.colwise()) column = random_counts(size, total, stream);
    return Batch(counts.replicate(1, count / distinct));
  };
  const bool starts_differ = below(2, stream) == 0;
  const Batch r = samples(n, starts_differ ? count : 1);
  const Batch s = samples(m, starts_differ ? count : 1);
  const Batch g = samples(n, starts_differ ? 1 : count) - r;
  const Batch h = samples(m, starts_differ ? 1 : count) - s;

  const auto p = static_cast<double>(1 + below(3, stream));
  const auto distance = prepare_distance(points, {.p = p});
  const Matrix costs = line_costs(points, p);
  const Index b = below(count, stream);
  const auto x = static_cast<double>(n);
  const auto y = static_cast<double>(m);
  const double cost = lp_cost(y * r.col(b), x * s.col(b), costs) / (x * y);
  const double slope =
      lp_slope(y * r.col(b), x * s.col(b), y * g.col(b), x * h.col(b), costs) / (x * y);
  on_every_target([&] {
    EXPECT_NEAR(std::pow(distance->values(r / x, s / y)[b], p), cost, 1e-11 * cost);
    EXPECT_NEAR(signed_power(distance->estimate(r.col(b) / x, s.col(b) / y).value, p), cost,
                1e-11 * cost);
    EXPECT_NEAR(signed_power(distance->derivatives(r / x, s / y, g / x, h / y)[b], p), slope,
                1e-11 * (1 + costs.maxCoeff()));
  });
}

TEST(Line, SamplesOfAnySizesEqualTheLinearProgramme) {
  for_all(400, [](Stream& stream) {
    check_samples(stream, 1 + below(30, stream), 1 + below(7, stream));
  });
  for_all(20, [](Stream& stream) { check_samples(stream, 80, 70); });
}

TEST(Line, ValuesEqualTheLinearProgramme) {
  for_all(200, [](Stream& stream) {
    check_values(stream, 1 + below(40, stream), 1 + below(20, stream));
  });
  for_all(10, [](Stream& stream) { check_values(stream, 300, 40); });
}

TEST(Line, DerivativesEqualTheLinearProgrammeAtTiesAndEmptyCells) {
  for_all(300, [](Stream& stream) {
    check_derivatives(stream, 1 + below(40, stream), 1 + below(20, stream));
  });
  for_all(30, [](Stream& stream) { check_derivatives(stream, 300, 40); });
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
