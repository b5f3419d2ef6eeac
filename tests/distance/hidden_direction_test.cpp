// Differences that no mean or covariance shows, and that random frames in many dimensions miss.
#include <Eigen/LU>
#include <numbers>

#include "projection/orthonormal.hpp"
#include "projection/shapes.hpp"
#include "pwinfer/compare.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

// Normal samples, but the first column of the second holds random signs; then all are mixed.
Samples with_hidden_signs(Index size, const Matrix& mixing, Stream& stream) {
  const Matrix x = normal_matrix(size, mixing.rows(), stream);
  Matrix y = normal_matrix(size, mixing.rows(), stream);
  y.col(0) = y.col(0).cwiseSign();
  return pool(x * mixing.transpose(), y * mixing.transpose());
}

double along(const Samples& samples, const Vector& direction, double p = 2) {
  return distance({samples.points * direction, samples.r, samples.s}, {.p = p}).value;
}

double best_column(const Samples& samples, double p) {
  const Index dimension = samples.points.cols();
  double best = 0;
  for (Index j = 0; j < dimension; ++j)
    best = std::max(best, along(samples, Vector::Unit(dimension, j), p));
  return best;
}

TEST(HiddenDirection, NoColumnExceedsTheMaximum) {
  Stream stream(Key(1, "columns"), 0);
  const Samples samples = with_hidden_signs(300, Matrix::Identity(12, 12), stream);
  for (const Search search : {Search::quick, Search::thorough}) {
    for (const double p : {1.0, 2.0, 3.5}) {
      EXPECT_GE(distance(samples, {.name = DistanceName::prw, .p = p, .search = search}).value,
                best_column(samples, p) - 1e-12);
    }
  }
}

TEST(HiddenDirection, NoColumnExceedsTheMaximumOverPlanes) {
  Stream stream(Key(1, "planes"), 0);
  const Samples samples = with_hidden_signs(400, Matrix::Identity(12, 12), stream);
  EXPECT_GE(distance(samples, {.name = DistanceName::prw, .k = 2, .search = Search::quick}).value,
            best_column(samples, 2));
}

TEST(HiddenDirection, ThePlaneSweepReachesAColumnExactly) {
  const Samples samples = pool(Matrix{{0, 0}, {0, 1}}, Matrix{{3, 0}, {3, 1}});
  EXPECT_DOUBLE_EQ(
      distance(samples, {.name = DistanceName::max_sliced, .search = Search::quick}).value, 3);
}

TEST(HiddenDirection, AWarmStartSeesANewColumn) {
  const Matrix points{{0, 0, 0}, {1, 0, 0}, {0, 3, 0}, {0, -3, 0}, {0, 0, 1}};
  const Vector origin = Vector::Unit(5, 0);
  const auto warm = prepare_distance(points, {.name = DistanceName::max_sliced})
                        ->started_from(origin, Vector::Unit(5, 1));
  EXPECT_NEAR(warm->value(origin, vec({0, 0.5, 0.25, 0.25, 0})), std::sqrt(4.5), 1e-9);
}

TEST(HiddenDirection, IsFoundAfterARotation) {
  Stream stream(Key(1, "rotated"), 0);
  const Matrix rotation = random_frame(30, 30, stream);
  const Samples samples = with_hidden_signs(1000, rotation, stream);
  const Estimate estimate = distance(samples, {.name = DistanceName::max_sliced});
  EXPECT_GE(estimate.value, along(samples, rotation.col(0)) - 1e-9);
  EXPECT_GT(std::abs(estimate.frame.col(0).dot(rotation.col(0))), 0.99);
}

TEST(HiddenDirection, IsAmongTheShapesOfCorrelatedData) {
  Stream stream(Key(1, "mixed"), 0);
  const Matrix mixing = normal_matrix(6, 6, stream);
  const Samples samples = with_hidden_signs(501, mixing, stream);
  const Vector hidden = mixing.inverse().row(0).normalized();
  on_every_target([&] {
    const auto found = shape_directions(Projector(samples.points), normalized(samples.r),
                                        normalized(samples.s), Key(1, "runs"));
    EXPECT_TRUE(std::ranges::any_of(
        found, [&](const Maximum& line) { return separation(line.frame, hidden) < 0.05; }));
  });
}

TEST(HiddenDirection, IsSeenByTheTestAndTheInterval) {
  Stream stream(Key(1, "compared"), 0);
  const Samples samples = with_hidden_signs(1000, Matrix::Identity(30, 30), stream);
  const Comparison result = compare(
      samples, {.distance = {.name = DistanceName::max_sliced}, .inference = {.resamples = 39}});
  const double truth = std::sqrt(2 - 2 * std::sqrt(2 / std::numbers::pi));
  const Interval interval = result.interval.value_or(Interval());
  EXPECT_EQ(result.p_value, 1.0 / 40);
  EXPECT_THAT(interval.lower, testing::AllOf(testing::Gt(truth / 2), testing::Lt(truth)));
  EXPECT_GT(interval.upper, truth);
}

}  // namespace
}  // namespace pwinfer
