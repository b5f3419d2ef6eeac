#include <numbers>

#include "projection/orthonormal.hpp"
#include "pwinfer/distance.hpp"
#include "study/spaces.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

double sliced(const Samples& samples, double p) { return distance(samples, {.p = p}).value; }

TEST(Sliced, KnownValuesOnTheLine) {
  const Samples unsorted{vec({5, 0, 2}), vec({5, 2, 3}), vec({1, 6, 3})};
  EXPECT_NEAR(sliced(unsorted, 1), 2, 1e-12);
  EXPECT_NEAR(sliced(unsorted, 2), std::sqrt(6.4), 1e-12);
  EXPECT_NEAR(sliced(unsorted, 3), std::cbrt(23), 1e-12);
  EXPECT_NEAR(sliced({vec({0, 1}), vec({3, 1}), vec({1, 3})}, 1), 0.5, 1e-12);
  EXPECT_NEAR(sliced(pool(vec({0}), vec({0.01})), 200), 0.01, 1e-14);
  EXPECT_NEAR(sliced(pool(vec({0}), vec({100})), 200), 100, 1e-10);
  EXPECT_NEAR(sliced(pool(vec({1e8, 1e8 + 2}), vec({1e8 + 1, 1e8 + 3})), 2), 1, 1e-12);
  const Vector weights = vec({1, 1, 2});
  EXPECT_NEAR(sliced(pool(vec({0, 2, 1e12}), vec({3, 1, 1e12}), weights, weights), 2),
              std::sqrt(0.5), 1e-12);
  EXPECT_EQ(sliced({vec({0, 0, 1}), vec({1, 0, 1}), vec({0, 1, 1})}, 2), 0);
  EXPECT_NEAR(sliced({vec({0, 1, 3}), vec({1, 0, 0}), vec({0, 0, 1})}, 2), 3, 1e-12);
  EXPECT_NEAR(
      sliced({vec({0, 1, 2, 3, 4, 5}), vec({1, 2, 3, 4, 5, 6}), vec({6, 5, 4, 3, 2, 1})}, 1),
      5.0 / 3, 1e-12);
  EXPECT_EQ(sliced(pool(Matrix{{4, 4}}, Matrix{{4, 4}}), 2), 0);
}

TEST(Sliced, TakesTheRootAfterTheAverage) {
  for (const double p : {1.0, 1.5, 2.0, 3.0, 200.0}) {
    const Estimate estimate = distance(pool(Matrix{{0, 0, 0}}, Matrix{{1, 2, 2}}), {.p = p});
    EXPECT_NEAR(estimate.value, 3 / std::pow(p + 1, 1 / p), 1e-12);
    EXPECT_EQ(estimate.standard_error, 0);
  }
}

TEST(Sliced, UsesTheGivenWeightedDirections) {
  const Samples samples = pool(Matrix{{0, 0}}, Matrix{{3, 4}});
  DistanceOptions options{.projections = Matrix{{1, 0}, {0, 5}}};
  EXPECT_NEAR(distance(samples, options).value, std::sqrt(12.5), 1e-12);
  options.projection_weights = vec({3, 1});
  EXPECT_NEAR(distance(samples, options).value, std::sqrt((3 * 9 + 16) / 4.0), 1e-12);
}

TEST(Sliced, IsExactOnThePapersGrid) {
  const Samples samples = with_reference_weights(grid_points(7));
  EXPECT_EQ(distance(samples, {.p = 1}).n_projections, 48);
  EXPECT_NEAR(sliced(samples, 1), 0.115517336828, 1e-11);
  EXPECT_NEAR(sliced(samples, 2), 0.140544264600, 1e-11);
  EXPECT_NEAR(sliced(samples, 3), 0.158358418164, 1e-11);
}

TEST(Sliced, IntegratesAShiftExactlyForEveryOrder) {
  for_all(40, [](Stream& stream) {
    const Matrix x = normal_matrix(2 + below(6, stream), 2, stream);
    const Vector shift = normal_matrix(2, 1, stream);
    for (const double p : {1.0, 1.01, 1.3, 2.0, 2.5, 7.0, 200.0}) {
      const double log_mean_cosine =
          std::lgamma((p + 1) / 2) - std::lgamma(p / 2 + 1) - std::log(std::numbers::pi) / 2;
      EXPECT_NEAR(sliced(pool(x, x.rowwise() + shift.transpose()), p),
                  shift.norm() * std::exp(log_mean_cosine / p), 1e-11)
          << p;
    }
  });
}

TEST(Sliced, APlaneInSpaceAgreesWithRandomBases) {
  Samples samples = with_reference_weights(grid_points(4));
  samples.points *= Matrix{{0.6, 0, 0.8, 0}, {0, 1, 0, 1}};
  const Estimate exact = distance(samples, {.p = 1.5});
  const Estimate random = distance(samples, {.p = 1.5, .n_projections = 20'000});
  EXPECT_TRUE(exact.exact);
  EXPECT_NEAR(random.value, exact.value, 4 * random.standard_error);
}

TEST(Sliced, ReportsAnHonestStandardError) {
  for (const Index dimension : {2, 3, 8}) {
    Stream stream(Key(1, "cloud"), dimension);
    const Samples samples =
        pool(normal_matrix(60, dimension, stream), 1.5 * normal_matrix(50, dimension, stream));
    const double truth = distance(samples, {.n_projections = 200'000, .max_arcs = 0}).value;
    constexpr int runs = 100;
    double squares = 0;
    for (int seed = 0; seed < runs; ++seed) {
      const Estimate estimate = distance(samples, {.seed = static_cast<std::uint64_t>(seed) + 2});
      EXPECT_LE(estimate.standard_error, 0.002 * estimate.value);
      squares += std::pow((estimate.value - truth) / estimate.standard_error, 2);
    }
    // Student's t with 15 degrees of freedom has a variance of 1.15, and its square one of 3.4.
    EXPECT_NEAR(squares / runs, 1.1, 4 * std::sqrt(3.4 / runs)) << dimension;
  }
}

TEST(Sliced, BatchesAgreeWithSingleValuesOnAnyNumberOfThreads) {
  for_all(20, [](Stream& stream) {
    const Matrix points = normal_matrix(2 + below(30, stream), 1 + below(4, stream), stream);
    Batch r(points.rows(), 37);
    Batch s(points.rows(), 37);
    for (Index b = 0; b < r.cols(); ++b) {
      r.col(b) = normalized(random_counts(points.rows(), 12, stream));
      s.col(b) = flat_dirichlet(points.rows(), stream);
    }
    const auto distance =
        prepare_distance(points, {.p = 1 + 0.5 * static_cast<double>(below(4, stream))});
    set_threads(1);
    const Vector values = distance->values(r, s);
    set_threads(3);
    EXPECT_EQ(distance->values(r, s), values);
    EXPECT_NEAR(values[36], distance->value(s.col(36), r.col(36)), 1e-12);
  });
}

TEST(Sliced, RefusesBadOptions) {
  const Samples samples = pool(Matrix{{0, 0}}, Matrix{{3, 4}});
  EXPECT_THAT([&] { distance(samples, {.p = 0.5}); }, refuses("p must be"));
  EXPECT_THAT([&] { distance(samples, {.p = NAN}); }, refuses("p must be"));
  EXPECT_THAT([&] { distance(samples, {.projections = Matrix{{1, 0, 0}}}); }, refuses("3 numbers"));
  EXPECT_THAT([&] { distance(samples, {.projections = Matrix{{0, 0}}}); }, refuses("not zero"));
}

TEST(Sliced, LargeCloudsGiveTheSameBitsInAnyOrderAndLayout) {
  for_all(12, [](Stream& stream) {
    const Index dimension = 2 + below(3, stream);
    const Matrix x = normal_matrix(1500, dimension, stream).replicate(1 + below(2, stream), 1);
    const Matrix y = normal_matrix(1000, dimension, stream).array() + 0.5;
    const DistanceOptions options{.p = 1.5, .n_projections = 1 + below(15, stream)};
    const Samples pooled = pool(x, y);
    const double value = distance(pooled, options).value;
    const Matrix reversed = x.colwise().reverse().transpose();
    EXPECT_EQ(distance(as_rows(reversed), y, options).value, value);
    EXPECT_NEAR(
        prepare_distance(pooled.points, options)->value(normalized(pooled.r), normalized(pooled.s)),
        value, 1e-12);
  });
}

TEST(Sliced, RandomBasesAreOrthonormal) {
  for_all(40, [](Stream& stream) {
    const Index dimension = 1 + below(70, stream);
    on_every_target([&] {
      const Matrix basis = random_frame(dimension, dimension, stream);
      EXPECT_TRUE((basis.transpose() * basis).isIdentity(1e-11));
    });
  });
}

}  // namespace
}  // namespace pwinfer
