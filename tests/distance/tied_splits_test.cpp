// On a few tied points many splits share one distance, and the search must not set them apart.
#include "pwinfer/inference.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

// Both searches take all 20 splits, so equal p-values mean equally many ties.
void expect_ties_are_kept(int problems, Index dimension, DistanceOptions options) {
  for (int problem = 0; problem < problems; ++problem) {
    Stream stream(Key(1, "tied splits"), problem);
    Matrix points(6, dimension);
    for (double& entry : points.reshaped()) entry = static_cast<double>(below(3, stream));
    const Samples samples = pool(points.topRows(3), points.bottomRows(3));
    const auto tested_with = [&](Search search) {
      options.search = search;
      return permutation_test(*prepare_distance(samples.points, options), samples, {39});
    };
    const TestResult exact = tested_with(Search::thorough);
    const Index as_large = (exact.null_distribution.array() > exact.statistic - 1e-7).count();
    EXPECT_EQ(exact.p_value, static_cast<double>(as_large + 1) / 20) << problem;
    EXPECT_EQ(tested_with(Search::quick).p_value, exact.p_value) << problem;
  }
}

TEST(TiedSplits, InThePlane) { expect_ties_are_kept(13, 2, {.name = DistanceName::max_sliced}); }

TEST(TiedSplits, InSpace) { expect_ties_are_kept(6, 4, {.name = DistanceName::max_sliced}); }

TEST(TiedSplits, OverPlanes) { expect_ties_are_kept(6, 3, {.name = DistanceName::prw, .k = 2}); }

TEST(TiedSplits, WithRegularization) {
  expect_ties_are_kept(6, 3, {.name = DistanceName::prw, .lambda = 0.3});
  expect_ties_are_kept(6, 3, {.name = DistanceName::wasserstein, .lambda = 0.05});
}

}  // namespace
}  // namespace pwinfer
