#include <numbers>

#include "core/power_sum.hpp"
#include "distance/line_cost.hpp"
#include "pwinfer/laws.hpp"
#include "study/spaces.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

double entropic(const Samples& samples, double lambda) {
  return std::pow(distance(samples, {.name = DistanceName::wasserstein, .lambda = lambda}).value,
                  2);
}

Estimate prw(const Samples& samples, double lambda, Index k = 1) {
  return distance(samples, {.name = DistanceName::prw, .k = k, .lambda = lambda});
}

Samples random_samples(Stream& stream, Index dimension, Index most = 20) {
  const Index size = 3 + below(most, stream);
  return {normal_matrix(size, dimension, stream), normalized(random_counts(size, 2 * size, stream)),
          flat_dirichlet(size, stream)};
}

TEST(Entropic, KnownValues) {
  const double blur = 1 / (1 + std::numbers::e);
  on_every_target([&] {
    EXPECT_NEAR(entropic(pool(vec({0, 1}), vec({0, 1})), 1), blur, 1e-11);
    EXPECT_NEAR(entropic({vec({0, 1, 7}), vec({1, 1, 0}), vec({1, 1, 0})}, 1), blur, 1e-11);
    EXPECT_NEAR(entropic(pool(vec({0, 1}), vec({30, 31})), 1), 900 + blur, 1e-9);
    EXPECT_NEAR(entropic({vec({0, 1}), vec({3, 1}), vec({1, 3})}, 0.001), 0.5, 1e-11);
  });
}

// The plan's entropy is at most log(N), so its cost is within lambda log(N) of the optimum.
TEST(Entropic, ConvergesForEveryLambda) {
  for_all(150, [](Stream& stream) {
    Samples samples = random_samples(stream, 1 + below(3, stream), 60);
    const Index size = samples.points.rows();
    if (below(2, stream) == 0)
      samples = pool(samples.points, normal_matrix(size, samples.points.cols(), stream));
    if (below(4, stream) == 0) samples.s = samples.s.array().pow(8);
    const double exact = entropic(samples, 0);
    double previous = HUGE_VAL;
    for (const double lambda : {10.0, 0.1, 1e-3, 1e-5}) {
      const double cost = entropic(samples, lambda);
      EXPECT_GE(cost, exact - 1e-9);
      EXPECT_LE(cost, std::min(previous, exact + lambda * std::log(size)) + 1e-9);
      previous = cost;
    }
  });
}

TEST(Entropic, DerivativeMatchesFiniteDifferencesIntoEmptyCells) {
  for_all(40, [](Stream& stream) {
    const Samples samples = random_samples(stream, 2);
    const Vector g = flat_dirichlet(samples.r.size(), stream) - samples.r;
    const Vector h = flat_dirichlet(samples.r.size(), stream) - samples.s;
    const double p = below(2, stream) == 0 ? 2 : 2.7;
    const auto name = below(2, stream) == 0 ? DistanceName::prw : DistanceName::wasserstein;
    const auto distance = prepare_distance(samples.points, {.name = name, .p = p, .lambda = 0.8});
    const auto cost = [&](double t) {
      return std::pow(distance->value(samples.s + t * h, samples.r + t * g), p);
    };
    constexpr double step = 2e-5;
    const double expected = (4 * cost(step) - cost(2 * step) - 3 * cost(0)) / (2 * step);
    EXPECT_NEAR(signed_power(distance->derivatives(samples.s, samples.r, h, g)[0], p), expected,
                1e-4);
  });
}

TEST(FrameCost, GradientsMatchFiniteDifferences) {
  for_all(40, [](Stream& stream) {
    const Index k = 1 + below(3, stream);
    const Samples samples = random_samples(stream, k);
    const Matrix points = samples.points / 12;
    const Matrix move = normal_matrix(points.rows(), k, stream);
    const double p = below(2, stream) == 0 ? 2 : 3.3;
    const std::array costs{entropic_cost(samples.r, samples.s, p, 0.005, 1),
                           k == 1 ? std::make_unique<LineCost>(samples.r, samples.s, p)
                                  : simplex_cost(samples.r, samples.s, p)};
    on_every_target([&] {
      for (const auto& cost : costs) {
        constexpr double step = 1e-7;
        const double expected = (cost->value(points + step * move, 0, nullptr) -
                                 cost->value(points - step * move, 0, nullptr)) /
                                (2 * step);
        Matrix gradient;
        cost->value(points, 1e-16, &gradient);
        EXPECT_NEAR(gradient.cwiseProduct(move).sum(), expected, 1e-5);
      }
    });
  });
}

TEST(Prw, KnownValues) {
  for (const double scale : {1.0, 30.0, 0.01}) {
    const Estimate estimate = prw(pool(Matrix{{0, 0, 0}}, scale * Matrix{{-1, -2, -2}}), 0.1);
    EXPECT_NEAR(estimate.value, 3 * scale, 1e-11 * scale);
    EXPECT_TRUE(estimate.frame.isApprox(vec({-1, -2, -2}) / 3, 1e-6));
  }
  for (const double lambda : {0.0, 0.5, 1.0}) {
    EXPECT_NEAR(prw(pool(Matrix{{2, 0}, {-2, 0}}, Matrix{{0, 1}, {0, -1}}), lambda).value, 2, 1e-9);
  }
  const Samples grid = with_reference_weights(grid_points(3));
  EXPECT_NEAR(prw(grid, 1).value, 0.4809461803, 1e-9);
  EXPECT_NEAR(prw(grid, 0.1).value, 0.2346230740, 1e-9);
  EXPECT_NEAR(prw(grid, 0).value, 0.1936491673, 1e-9);
  const Samples slab = with_reference_weights(slab_points(10));
  EXPECT_NEAR(prw(slab, 1).value, 0.3806196806, 1e-9);
  EXPECT_NEAR(prw(slab, 0.01).value, 0.1871122896, 1e-9);
  EXPECT_EQ(prw(pool(Matrix{{4, 4}}, Matrix{{4, 4}}), 1).value, 0);
}

TEST(Prw, FindsThePlaneOfADifference) {
  Stream stream(Key(1, "plane"), 0);
  const Matrix x = normal_matrix(15, 5, stream);
  Matrix y = x;
  y.leftCols(2) *= 3;
  const Estimate estimate = prw(pool(x, y), 0, 2);
  EXPECT_NEAR(estimate.value, 2 * x.leftCols(2).norm() / std::sqrt(15), 1e-9);
  EXPECT_NEAR(estimate.frame.bottomRows(3).norm(), 0, 1e-4);
}

TEST(MaxSliced, NoDirectionInThePlaneGivesMore) {
  for_all(50, [](Stream& stream) {
    const Samples samples = random_samples(stream, 2);
    const double p = 1 + 0.5 * static_cast<double>(below(5, stream));
    const Estimate estimate = distance(samples, {.name = DistanceName::max_sliced, .p = p});
    const auto along = [&](const Matrix& frame) {
      return distance({samples.points * frame, samples.r, samples.s}, {.p = p}).value;
    };
    EXPECT_NEAR(along(estimate.frame), estimate.value, 1e-12);
    for (int i = 0; i < 630; ++i)
      EXPECT_LE(along(vec({std::cos(i / 200.0), std::sin(i / 200.0)})), estimate.value + 1e-10);
  });
}

void expect_limit_is_reached(const Samples& samples, const DistanceOptions& options) {
  constexpr Index runs = 1000;
  const auto distance = prepare_distance(samples.points, options);
  const Vector r = normalized(samples.r);
  const Vector s = normalized(samples.s);
  const Sizes sizes{10'000'000, 30'000'000};
  EXPECT_LT(kolmogorov_smirnov(
                finite_sample_law(*distance, r, s, sizes, centre_of(*distance, r, s), {runs}),
                limit_law(*distance, r, s, sizes, {runs})),
            1.95 * std::sqrt(2.0 / runs));
}

TEST(Prw, TheLimitTakesTheBestOfTiedFrames) {
  // Both diagonals are maxima.
  const Samples square{Matrix{{1, 1}, {-1, -1}, {1, -1}, {-1, 1}, {0, 0}}, vec({1, 1, 1, 1, 1}),
                       vec({1, 1, 1, 1, 16})};
  expect_limit_is_reached(square, {.name = DistanceName::max_sliced});
  expect_limit_is_reached(square, {.name = DistanceName::prw, .p = 4, .lambda = 1});
}

TEST(Prw, TheLimitTakesTheBestOfAllFramesWhenAllTie) {
  const Samples grid = with_reference_weights(grid_points(3));
  expect_limit_is_reached({grid.points, grid.r, grid.r}, {.name = DistanceName::max_sliced});
}

}  // namespace
}  // namespace pwinfer
