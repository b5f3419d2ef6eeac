#include "core/power_sum.hpp"
#include "pwinfer/distance.hpp"
#include "study/spaces.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

double wasserstein(const Samples& samples, double p) {
  return distance(samples, {.name = DistanceName::wasserstein, .p = p}).value;
}

// The same points on a slanted line in the plane, which the line solver never sees.
Samples slanted(Samples samples) {
  samples.points = samples.points * Matrix{{0.6, 0.8}};
  return samples;
}

TEST(Wasserstein, KnownValues) {
  EXPECT_NEAR(wasserstein(with_reference_weights(grid_points(7)), 2), 0.221473264861, 1e-11);
  EXPECT_NEAR(
      wasserstein(
          slanted({vec({0, 1, 2, 3, 4, 5}), vec({1, 2, 3, 4, 5, 6}), vec({6, 5, 4, 3, 2, 1})}), 1),
      5.0 / 3, 1e-12);
  EXPECT_NEAR(wasserstein(slanted(pool(vec({0}), vec({0.01}))), 200), 0.01, 1e-14);
  EXPECT_NEAR(
      wasserstein(pool(Matrix{{1e8, 1e8}, {1e8 + 2, 1e8}}, Matrix{{1e8 + 1, 1e8}, {1e8 + 3, 1e8}}),
                  2),
      1, 1e-12);
  EXPECT_EQ(wasserstein(pool(Matrix{{4, 4}}, Matrix{{4, 4}}), 2), 0);
}

TEST(Wasserstein, EqualsTheLineSolverOnCollinearPointsAtAnyScale) {
  for_all(200, [](Stream& stream) {
    const Index size = 2 + below(30, stream);
    Samples samples{normal_matrix(size, 1, stream), random_counts(size, 40, stream),
                    random_counts(size, 40, stream)};
    if (below(2, stream) == 0) {
      samples.points(0, 0) = 1e12;
      samples.r[0] = samples.s[0] = 0;
      samples.s[1] += 1;
      samples.r[1] += 1;
      samples.r = normalized(samples.r);
      samples.s = normalized(samples.s);
      samples.r[0] = samples.s[0] = 0.5;
    }
    for (const double p : {1.0, 2.0, 3.5, 200.0}) {
      const double expected = distance(samples, {.p = p}).value;
      EXPECT_NEAR(wasserstein(slanted(samples), p), expected, 1e-9 * expected) << p;
    }
  });
}

TEST(Wasserstein, LargeProblemsInManyDimensionsEqualTheLinearProgramme) {
  for (const auto& [size, dimension] : {std::pair{750, 3}, {13, 20'000}, {90, 700}}) {
    Stream stream(Key(1, "large"), size);
    const Matrix x = (3 * normal_matrix(size, dimension, stream)).array().round();
    const Matrix y = (3 * normal_matrix(size + 1, dimension, stream)).array().round();
    const Matrix costs =
        ((-2 * x * y.transpose()).colwise() + x.rowwise().squaredNorm()).rowwise() +
        y.rowwise().squaredNorm().transpose();
    const Vector r = random_counts(size, 9000, stream);
    const Vector s = random_counts(size + 1, 9000, stream);
    Samples samples{Matrix(2 * size + 1, dimension), Vector::Zero(2 * size + 1),
                    Vector::Zero(2 * size + 1)};
    samples.points << x, y;
    samples.r.head(size) = r;
    samples.s.tail(size + 1) = s;
    const double expected = std::sqrt(lp_cost(r, s, costs) / 9000);
    on_every_target([&] { EXPECT_NEAR(wasserstein(samples, 2), expected, 1e-11 * expected); });
  }
}

TEST(Wasserstein, BatchesEqualTheLinearProgramme) {
  for_all(60, [](Stream& stream) {
    const Matrix points = 3 * grid_points(4);
    const Index total = 2 + below(100, stream);
    Matrix costs(16, 16);
    for (Index i = 0; i < 256; ++i)
      costs(i) = (points.row(i % 16) - points.row(i / 16)).squaredNorm();
    std::array<Batch, 4> counts;
    for (Batch& batch : counts) {
      batch.resize(16, 5);
      for (auto column : batch.colwise()) column = random_counts(16, total, stream);
    }
    const auto& [r, s, r_end, s_end] = counts;
    const auto n = static_cast<double>(total);
    const auto distance = prepare_distance(points, {.name = DistanceName::wasserstein});
    EXPECT_NEAR(std::pow(distance->values(r / n, s / n)[4], 2),
                lp_cost(r.col(4), s.col(4), costs) / n, 1e-12);
    EXPECT_NEAR(signed_power(distance->derivatives(r / n, s / n, r_end - r, s_end - s)[4], 2),
                lp_slope(r.col(4), s.col(4), (r_end - r).col(4), (s_end - s).col(4), costs), 1e-9);
    const Vector full = r.col(0).array() + 1;
    const Vector null =
        distance->derivatives(normalized(full), normalized(full), r_end - r, s_end - s);
    EXPECT_NEAR(signed_power(null[4], 2),
                lp_slope(full, full, (r_end - r).col(4), (s_end - s).col(4), costs), 1e-9);
  });
}

TEST(Wasserstein, NullSlopeFollowsShortestPaths) {
  // Through the middle point the move costs 2 + 2, and directly 8.
  const auto distance =
      prepare_distance(Matrix{{0, 0}, {1, 1}, {2, 2}}, {.name = DistanceName::wasserstein});
  const Vector g = vec({1, 0, -1});
  EXPECT_NEAR(distance->derivatives(vec({0.3, 0.3, 0.4}), vec({0.3, 0.3, 0.4}), g, 0 * g)[0], 2,
              1e-12);
  EXPECT_NEAR(distance->derivatives(vec({0.6, 0, 0.4}), vec({0.6, 0, 0.4}), g, 0 * g)[0],
              std::sqrt(8), 1e-12);
}

TEST(Iprw, KnownValuesInPlanes) {
  const Samples samples = pool(Matrix{{0, 0, 0}}, Matrix{{1, 2, 2}});
  DistanceOptions options{.name = DistanceName::iprw, .k = 2};
  EXPECT_NEAR(distance(samples, options).value, std::sqrt(6), 1e-12);
  options.n_projections = 6;
  EXPECT_NEAR(distance(samples, options).value, std::sqrt(6), 1e-12);
  options.n_projections = 0;
  options.projections = Matrix{{1, 0, 0, 1, 1, 0}, {0, 1, 0, 0, 0, 1}};
  options.projection_weights = vec({1, 3});
  EXPECT_NEAR(distance(samples, options).value, std::sqrt((5 + 3 * 8) / 4.0), 1e-12);
  options.projections.row(0) << 1, 0, 0, 2, 0, 0;
  EXPECT_THAT([&] { distance(samples, options); }, refuses("not independent"));
}

TEST(Iprw, AShiftHasTheMeanLengthOfItsProjection) {
  Stream stream(Key(1, "shift"), 0);
  const Matrix x = normal_matrix(12, 3, stream);
  const Samples samples = pool(x, x.rowwise() + Eigen::RowVector3d(1, 2, 2));
  const Estimate estimate = distance(samples, {.name = DistanceName::iprw, .p = 1, .k = 2});
  EXPECT_NEAR(estimate.value, 3 * std::atan(1), 4 * estimate.standard_error);
  EXPECT_LT(estimate.standard_error, 0.002 * estimate.value);
  for (const auto name : {DistanceName::iprw, DistanceName::prw}) {
    EXPECT_NEAR(distance(samples, {.name = name, .p = 1, .k = 3}).value, wasserstein(samples, 1),
                1e-12);
  }
}

TEST(Wasserstein, RefusesWhatCannotFitAtOnce) {
  Stream stream(Key(1, "large"), 0);
  const Samples samples{normal_matrix(400'000, 2, stream), Vector::Ones(400'000),
                        Vector::Ones(400'000)};
  for (const double lambda : {0.0, 1.0}) {
    EXPECT_THAT([&] { distance(samples, {.name = DistanceName::wasserstein, .lambda = lambda}); },
                testing::AllOf(refuses("GB of memory"), refuses("--bins")));
  }
}

}  // namespace
}  // namespace pwinfer
