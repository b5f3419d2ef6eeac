// Resamples whose totals change from draw to draw, and whose weights need not be whole.
#include <numbers>

#include "core/power_sum.hpp"
#include "pwinfer/distance.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

using Pair = std::array<Vector, 2>;

// Whole weights, which the oracle needs. A distance sees them times a unit for each side.
struct Design {
  Design(Stream& stream, Index size, Index count) : weights(size) {
    const Index heaviest = 1 + below(3, stream);
    for (double& weight : weights) weight = static_cast<double>(1 + below(heaviest, stream));
    if (below(2, stream) == 0) units = {std::numbers::pi / 10, 1e9 / 7};
    sample = split(stream);
    for (Index b = 0; b < count; ++b) {
      const Index kind = below(5, stream);
      draws.push_back(kind < 2 ? split(stream) : sample);
      // With few clusters, a side often comes back as it was.
      for (int side = 0; side < 2; ++side) {
        if (kind >= 2 && below(4, stream) > 0) resample(draws[b][side], stream);
      }
    }
  }

  [[nodiscard]] Pair split(Stream& stream) const {
    Vector first = weights;
    first[1] = 0;
    for (Index i = 2; i < first.size(); ++i) first[i] *= static_cast<double>(below(2, stream));
    return {first, weights - first};
  }

  static void resample(Vector& side, Stream& stream) {
    for (Index i = 0; i < side.size(); ++i)
      side[i] *= static_cast<double>(i < 2 ? 1 + below(2, stream) : below(3, stream));
  }

  [[nodiscard]] Resamples resamples() const {
    const Sizes rows{(sample[0].array() > 0).count(), (sample[1].array() > 0).count()};
    return {std::ssize(draws), rows, [this](Index b, auto r, auto s) {
              r = units[0] * draws[b][0];
              s = units[1] * draws[b][1];
            }};
  }

  [[nodiscard]] Vector start(int side) const { return normalized(units[side] * sample[side]); }

  Vector weights;
  std::array<double, 2> units{1, 1};
  Pair sample;
  std::vector<Pair> draws;
};

// The cost at `from`, and its slope towards `to`. Flows at `from` are multiples of 1 / (n m), so a
// step under half of that stays on one linear piece.
std::array<double, 2> cost_and_slope(const Pair& from, const Pair& to, const Matrix& costs) {
  const double denominator = from[0].sum() * from[1].sum() * to[0].sum() * to[1].sum();
  const double steps = 2 * from[0].sum() * from[1].sum() + 1;
  const auto optimum = [&](double taken) {
    std::array<std::vector<std::int64_t>, 2> masses;
    for (int side = 0; side < 2; ++side) {
      const Vector mixed = (steps - taken) * (denominator / from[side].sum()) * from[side] +
                           taken * (denominator / to[side].sum()) * to[side];
      masses[side].assign(mixed.begin(), mixed.end());
    }
    return lp_optimum(masses[0], masses[1],
                      [&](int i, int j) { return std::llround(costs(i, j)); });
  };
  const std::int64_t here = optimum(0);
  return {static_cast<double>(here) / (steps * denominator),
          static_cast<double>(optimum(1) - here) / denominator};
}

// Whole numbers in the first `used` coordinates, and zeros in the rest.
Matrix whole_points(Index size, Index used, Index dimension, Stream& stream) {
  Matrix points = Matrix::Zero(size, dimension);
  for (double& x : points.leftCols(used).reshaped()) x = static_cast<double>(below(20, stream));
  return points;
}

struct Expected {
  Expected(const Design& design, Index b, const Matrix& points, double p) {
    Matrix costs(points.rows(), points.rows());
    for (Index i = 0; i < points.rows(); ++i)
      costs.col(i) = (points.rowwise() - points.row(i)).rowwise().norm().array().pow(p);
    const auto [at_end, backwards] = cost_and_slope(design.draws[b], design.sample, costs);
    cost = at_end;
    slopes = {cost_and_slope(design.sample, design.draws[b], costs)[1], -backwards};
    scale = 1 + costs.maxCoeff();
  }

  double cost;
  std::array<double, 2> slopes{};
  double scale;
};

void check(Stream& stream, const Matrix& points, const DistanceOptions& options, Index count,
           double accuracy) {
  const Design design(stream, points.rows(), count);
  const Index b = below(count, stream);
  const Expected expected(design, b, points, options.p);
  const auto distance = prepare_distance(points, options);
  on_every_target([&] {
    EXPECT_NEAR(std::pow(distance->resampled_values(design.resamples())[b], options.p),
                expected.cost, accuracy * expected.scale);
    const Matrix ends =
        distance->end_derivatives(design.start(0), design.start(1), design.resamples());
    for (const Index end : {0, 1})
      EXPECT_NEAR(signed_power(ends(b, end), options.p), expected.slopes[end],
                  accuracy * expected.scale);
  });
}

TEST(WeightedResamples, SlicedEqualsTheLinearProgramme) {
  for_all(600, [](Stream& stream) {
    const Matrix points = whole_points(2 + below(59, stream), 1, 1, stream);
    check(stream, points, {.p = static_cast<double>(1 + below(3, stream))}, 1 + below(70, stream),
          1e-13);
  });
}

TEST(WeightedResamples, OtherExactDistancesEqualTheLinearProgramme) {
  for_all(100, [](Stream& stream) {
    const Index size = 4 + below(30, stream);
    const Index count = 1 + below(10, stream);
    check(stream, whole_points(size, 2, 2, stream), {.name = DistanceName::wasserstein}, count,
          1e-12);
    check(stream, whole_points(size, 2, 3, stream),
          {.name = DistanceName::iprw, .k = 2, .projections = Matrix{{1, 0, 0, 0, 1, 0}}}, count,
          1e-12);
    check(stream, whole_points(size, 1, 3, stream), {.name = DistanceName::max_sliced}, count,
          1e-8);
  });
}

TEST(WeightedResamples, EntropicSlopesEqualFiniteDifferences) {
  for_all(30, [](Stream& stream) {
    const Index size = 4 + below(20, stream);
    const Design design(stream, size, 1);
    const auto distance = prepare_distance(normal_matrix(size, 2, stream),
                                           {.name = DistanceName::wasserstein, .lambda = 1});
    const auto cost = [&](double t) {
      const auto mixed = [&](int side) -> Vector {
        return (1 - t) * design.start(side) + t * normalized(design.draws[0][side]);
      };
      return std::pow(distance->value(mixed(0), mixed(1)), 2);
    };
    constexpr double step = 1e-6;
    const Matrix ends =
        distance->end_derivatives(design.start(0), design.start(1), design.resamples());
    EXPECT_NEAR(std::pow(distance->resampled_values(design.resamples())[0], 2), cost(1), 1e-9);
    EXPECT_NEAR(signed_power(ends(0, 0), 2), (cost(step) - cost(0)) / step, 1e-3);
    EXPECT_NEAR(signed_power(ends(0, 1), 2), (cost(1) - cost(1 - step)) / step, 1e-3);
  });
}

// Enough points that the resamples are solved in parts, and that sums round the most.
TEST(WeightedResamples, EqualWeightsOnALargeSpaceGiveTheResultsOfCountsOnAnyThreads) {
  constexpr Index n = 15'000;
  Stream stream(Key(1, "equal weights"), 0);
  const Samples samples = pool(normal_matrix(n, 3, stream), normal_matrix(n, 3, stream));
  const auto results = [&](double weight, double p) {
    const Resamples resamples{
        27, {n, n}, [&](Index b, auto r, auto s) {
          Stream draws(Key(1, "draws"), b);
          r = weight * samples.r.cwiseProduct(random_counts(2 * n, 2 * n, draws));
          s = weight * (b % 2 == 0 ? samples.s : Vector(r.reverse() / weight));
        }};
    const auto distance = prepare_distance(samples.points, {.p = p, .n_projections = 18});
    return distance->resampled_values(resamples);
  };
  for (const double p : {1.5, 2.0, 40.0}) {
    set_threads(1);
    const Matrix weighted = results(0.1, p);
    set_threads(3);
    EXPECT_EQ(results(0.1, p), weighted);
    EXPECT_TRUE(weighted.isApprox(results(1, p), 1e-8)) << p;
  }
}

TEST(WeightedResamples, ASampleThatComesBackUnchangedHasNoSlope) {
  constexpr Index size = 20'000;
  Stream stream(Key(1, "unchanged"), 0);
  const Vector weights = flat_dirichlet(size, stream);
  const Resamples resamples{1, {size, size}, [&](Index, auto r, auto s) {
                              r = 0.3 * weights;
                              s = 0.7 * weights.reverse();
                            }};
  // As much rounding as a long sum may leave in the start's total.
  const Vector start = weights * (1 + 1.5e-12);
  for (const double p : {1.0, 2.0}) {
    const auto distance = prepare_distance(normal_matrix(size, 1, stream), {.p = p});
    EXPECT_EQ(distance->end_derivatives(start, start.reverse(), resamples), Matrix::Zero(1, 2));
  }
}

TEST(WeightedResamples, RefusesWeightsThatMakeNoDistribution) {
  for (const Index size : {10, 100}) {
    const auto distance = prepare_distance(Vector::LinSpaced(size, 0, 1), {});
    const Vector even = normalized(Vector::Ones(size));
    for (const double first : std::array<double, 4>{0, -1, NAN, INFINITY}) {
      const Resamples resamples{9, {size, size}, [&](Index, auto r, auto s) {
                                  r.setOnes();
                                  s.setConstant(first == 0 ? 0 : 1);
                                  s[0] = first;
                                }};
      EXPECT_THAT([&] { return distance->resampled_values(resamples); }, refuses("non-negative"));
      EXPECT_THAT([&] { return distance->end_derivatives(even, even, resamples); },
                  refuses("non-negative"));
    }
  }
}

}  // namespace
}  // namespace pwinfer
