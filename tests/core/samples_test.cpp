#include <map>

#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

TEST(Samples, PoolSortsAndMergesRepeats) {
  const Samples pooled =
      pool(Matrix{{1, 2}, {0, 5}, {1, 2}}, Matrix{{1, 1}, {-0.0, 5}}, {}, vec({3, 4}));
  EXPECT_EQ(pooled.points, (Matrix{{0, 5}, {1, 1}, {1, 2}}));
  EXPECT_EQ(pooled.r, vec({1, 0, 2}));
  EXPECT_EQ(pooled.s, vec({4, 3, 0}));
}

TEST(Samples, PoolEqualsAMapOfTheRowsInEitherLayout) {
  for_all(100, [](Stream& stream) {
    const Index dimension = 1 + below(5, stream);
    const Index levels = 1 + below(6, stream);
    std::array<Matrix, 2> sides;
    std::map<std::vector<double>, std::array<double, 2>> expected;
    for (int side = 0; side < 2; ++side) {
      sides[side].resize(1 + below(300, stream), dimension);
      for (auto row : sides[side].rowwise()) {
        for (double& entry : row) entry = static_cast<double>(below(levels, stream));
        expected[{row.begin(), row.end()}][side] += 1;
      }
    }
    const Matrix transposed = sides[0].transpose();
    for (const Samples& pooled : {pool(sides[0], sides[1]), pool(as_rows(transposed), sides[1])}) {
      ASSERT_EQ(pooled.points.rows(), std::ssize(expected));
      for (Index i = 0; const auto& [point, counts] : expected) {
        EXPECT_TRUE(std::equal(point.begin(), point.end(), pooled.points.row(i).begin()));
        EXPECT_EQ((std::array{pooled.r[i], pooled.s[i]}), counts);
        ++i;
      }
    }
  });
}

TEST(Samples, RefuseBadInput) {
  const Vector points = vec({0, 1, 2, 3});
  const Vector ones = Vector::Ones(4);
  EXPECT_THAT([&] { validate({points, vec({1, 1, 1}), ones}); }, refuses("4 points but 3 weights"));
  EXPECT_THAT([&] { validate({points, ones, vec({1, -1, 1, 1})}); }, refuses("negative"));
  EXPECT_THAT([&] { validate({points, ones, 0 * ones}); }, refuses("all zero"));
  EXPECT_THAT([&] { validate({vec({0, 1, NAN, 3}), ones, ones}); }, refuses("finite"));
  EXPECT_THAT([&] { validate({vec({0, 1, HUGE_VAL, 3}), ones, ones}); }, refuses("finite"));
  EXPECT_THAT([&] { pool(as_rows(Matrix{{0, NAN}, {1, 2}}), Matrix{{1, 2}}); }, refuses("finite"));
  EXPECT_THAT([&] { pool(points, Matrix{{1, 2}}); }, refuses("1 and 2 coordinates"));
}

TEST(Samples, DeviationsAreCountWeighted) {
  // The rows are 0, 0, 0, 2 and 3: their mean is 1 and their squares about it add up to 8.
  const Samples samples{Matrix{{0, 0.1}, {2, 0.1}, {3, 0.1}}, vec({2, 1, 0}), vec({1, 0, 1})};
  EXPECT_NEAR(pooled_deviations(samples)[0], std::sqrt(2), 1e-15);
  EXPECT_EQ(standardized(samples).points.col(1), samples.points.col(1));
}

TEST(Samples, BinsMovePointsToCentres) {
  const Binned result = binned({vec({0, 1, 4}), vec({1, 1, 0}), vec({0, 0, 1})}, 2, 1);
  EXPECT_EQ(Vector(result.samples.points), vec({1, 3}));
  EXPECT_EQ(result.samples.r, vec({2, 0}));
  EXPECT_DOUBLE_EQ(result.moved, 0.5 + 1);
}

}  // namespace
}  // namespace pwinfer
