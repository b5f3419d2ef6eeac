#include "pwinfer/compare.hpp"

#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

TEST(Compare, CountsTiesInTheTail) {
  EXPECT_EQ(compare(pool(vec({0, 0, 0}), vec({0, 0, 0.3}))).p_value, 1);
}

TEST(Compare, NeverGivesAPValueOfZero) {
  // Two of the twenty splits keep the groups apart.
  EXPECT_NEAR(*compare(pool(vec({0, 0, 0}), vec({1, 1, 1}))).p_value, 0.1,
              4 * std::sqrt(0.09 / 999));
  EXPECT_EQ(compare({vec({0, 1}), vec({99, 0}), vec({0, 99})}).p_value, 0.001);
}

TEST(Compare, PermutationsFollowTheHypergeometricLaw) {
  // Fisher's exact test of 8 in 10 against 3 in 10, two-sided.
  const Comparison result =
      compare({vec({0, 1}), vec({8, 2}), vec({3, 7})}, {.inference = {.resamples = 99'999}});
  EXPECT_NEAR(*result.p_value, 0.069779, 4 * std::sqrt(0.07 * 0.93 / 99'999));
}

TEST(Compare, SurvivesAZeroDiameter) {
  const Samples same = pool(Matrix{{4, 4}, {4, 4}}, Matrix{{4, 4}});
  for (const auto test : {TestMethod::permutation, TestMethod::bootstrap, TestMethod::limit}) {
    for (const auto interval :
         {IntervalMethod::slope, IntervalMethod::bootstrap, IntervalMethod::limit}) {
      const Comparison result = compare(same, {.inference = {test, interval}});
      EXPECT_EQ(result.estimate.value, 0);
      EXPECT_EQ(result.p_value, 1);
      EXPECT_EQ(result.interval->upper, interval == IntervalMethod::slope ? HUGE_VAL : 0);
    }
  }
}

TEST(Compare, EqualSamplesStillLeaveRoomForADifference) {
  for (const double p : {1.0, 2.0}) {
    const Interval interval =
        *compare({vec({0, 1}), vec({25, 25}), vec({25, 25})}, {.distance = {.p = p}}).interval;
    EXPECT_EQ(interval.lower, 0);
    EXPECT_GT(std::pow(interval.upper, p), 0.196);  // the normal interval for two proportions
    EXPECT_LT(std::pow(interval.upper, p), 0.4);
  }
}

TEST(Compare, IntervalsAgreeWithTheNormalOneWhereItIsRight) {
  const Samples samples{vec({0, 1}), vec({70'000, 30'000}), vec({20'000, 30'000})};
  const double error = std::sqrt(0.21 / 100'000 + 0.24 / 50'000);
  for (const auto method : {IntervalMethod::slope, IntervalMethod::bootstrap, IntervalMethod::limit,
                            IntervalMethod::percentile}) {
    const Interval interval =
        *compare(samples,
                 {.distance = {.p = 1}, .inference = {.interval = method, .resamples = 9999}})
             .interval;
    // The standard error of a 2.5% quantile of 9,999 normals is 0.027.
    EXPECT_NEAR(interval.lower, 0.3 - 1.96 * error, 4 * 0.027 * error);
    EXPECT_NEAR(interval.upper, 0.3 + 1.96 * error, 4 * 0.027 * error);
  }
}

TEST(Compare, AllowsForMassInEmptyCells) {
  const auto upper = [](const Samples& samples) { return compare(samples).interval->upper; };
  EXPECT_LT(upper({vec({0, 1}), vec({30, 20}), vec({25, 25})}), 1);
  EXPECT_GT(upper({vec({0, 1, 50}), vec({30, 20, 0}), vec({25, 25, 0})}), 49 * std::sqrt(0.05));
}

TEST(Compare, GivesAnUpperEndForAnyTail) {
  Stream stream(Key(1, "cauchy"), 0);
  const Vector cauchy = normal_matrix(500, 1, stream).cwiseQuotient(normal_matrix(500, 1, stream));
  const Comparison result = compare(pool(cauchy, normal_matrix(500, 1, stream)));
  EXPECT_GT(result.interval->upper, 2 * result.estimate.value);
  EXPECT_LT(result.interval->upper, cauchy.cwiseAbs().maxCoeff());
}

// Ten zeros leave room for a share of 31% of ones, and so does the interval.
TEST(Compare, ConstantSamplesGetSomeWidth) {
  const Interval interval =
      *compare({vec({0, 1}), vec({10, 0}), vec({0, 10})}, {.distance = {.p = 1}}).interval;
  EXPECT_GT(interval.lower, 0);
  EXPECT_LT(interval.lower, std::pow(0.025, 0.1));
  EXPECT_EQ(interval.upper, 1);
}

TEST(Compare, TheLowerEndLeavesZeroWhereThePermutationsReject) {
  for_all(60, [](Stream& stream) {
    const Index dimension = 1 + below(3, stream);
    const Samples samples = pool(normal_matrix(5 + below(30, stream), dimension, stream),
                                 2 * normal_matrix(5 + below(30, stream), dimension, stream));
    const Comparison result =
        compare(samples, {.inference = {.test = TestMethod::permutation, .resamples = 199}});
    EXPECT_EQ(result.interval->lower > 0, *result.p_value <= 0.025);
  });
}

TEST(Compare, IsFreeOfUnitsAndRowOrder) {
  for_all(15, [](Stream& stream) {
    const Index dimension = 1 + below(3, stream);
    const Matrix x =
        (2 * normal_matrix(5 + below(40, stream), dimension, stream)).array().round() / 10;
    const Matrix y =
        (3 * normal_matrix(5 + below(40, stream), dimension, stream)).array().round() / 10;
    const CompareOptions options{.inference = {.resamples = 99}};
    const Comparison result = compare(pool(x, y), options);
    const Comparison scaled = compare(pool(1000 * x.colwise().reverse(), 1000 * y), options);
    EXPECT_EQ(scaled.p_value, result.p_value);
    EXPECT_NEAR(scaled.interval->lower, 1000 * result.interval->lower, 1e-6);
    EXPECT_LE(result.interval->lower, result.estimate.value);
    EXPECT_GE(result.interval->upper, result.estimate.value);
    EXPECT_TRUE(result.permutations->p_value <= 0.025 || result.interval->lower == 0);
  });
}

TEST(Compare, LargeUnitsHideNoDifference) {
  Stream stream(Key(1, "units"), 0);
  const Eigen::DiagonalMatrix<double, 3> units(1000, 1000, 1);
  Matrix y = normal_matrix(60, 3, stream) * units;
  y.col(2).array() += 2;
  const Samples samples = pool(normal_matrix(60, 3, stream) * units, y);
  EXPECT_EQ(compare(samples).p_value, 0.001);
  EXPECT_GT(compare(samples, {.inference = {TestMethod::permutation}}).p_value, 0.01);
}

TEST(Compare, RoundsMassesToTheGivenSizes) {
  const Samples masses{vec({0, 1, 2}), vec({0.333, 0.333, 0.334}), vec({0.1, 0.1, 0.8})};
  EXPECT_THAT([&] { compare(masses); }, refuses("--sizes"));
  EXPECT_EQ(compare(masses, {.preparation = {.sizes = Sizes{9, 10}}}).p_value,
            compare({masses.points, vec({3, 3, 3}), vec({1, 1, 8})}).p_value);
}

TEST(Compare, KeepsItsAnswerWhenTheSearchForLoadingsFails) {
  Stream stream(Key(1, "loadings"), 0);
  const Matrix x = normal_matrix(60, 8, stream);
  const Matrix y = normal_matrix(60, 8, stream).array() + 0.3;
  const CompareOptions options{.inference = {.resamples = 39}};
  Execution failing;
  failing.step = [&](const std::string& name) {
    if (name == "finding where they differ") throw SolverError("did not converge");
  };
  const Comparison result = compare(pool(x, y), options, failing);
  const Comparison expected = compare(pool(x, y), options);
  EXPECT_TRUE(result.frame_joins_means);
  EXPECT_EQ(result.p_value, expected.p_value);
  EXPECT_EQ(result.interval->upper, expected.interval->upper);
  EXPECT_TRUE(result.frame.isApprox((y - x).colwise().sum().normalized().transpose()));
}

// In 20 dimensions the plain distance is mostly noise. A shift gives it the shift's length.
TEST(Compare, TheSlicedDistanceBoundsAFittedOneFromBelow) {
  Stream stream(Key(1, "fitted"), 0);
  const Samples samples =
      pool(normal_matrix(30, 20, stream), normal_matrix(30, 20, stream).array() + 0.6);
  const double truth = 0.6 * std::sqrt(20);
  const Comparison result = compare(samples, {.distance = {DistanceName::wasserstein}});
  EXPECT_GT(result.estimate.value, 1.7 * truth);
  EXPECT_TRUE(result.lower_end_is_sliced);
  EXPECT_GT(result.interval->lower, truth / 4);
  EXPECT_LT(result.interval->lower, truth);
}

TEST(Compare, ReportsTheShareOfItsResampling) {
  std::vector<double> fractions;
  std::string step;
  Execution execution;
  execution.step = [&](const std::string& name) { step = name; };
  execution.progress = [&](double fraction) {
    if (step == "resampling" && fraction > 0) fractions.push_back(fraction);
    EXPECT_TRUE(!fractions.empty() || fraction == 0) << step;
  };
  const int before = threads();
  set_threads(1);
  Stream stream(Key(1, "progress"), 0);
  compare(pool(normal_matrix(20, 4, stream), normal_matrix(20, 4, stream).array() + 9),
          {.inference = {.resamples = 512}}, execution);
  set_threads(before);
  fractions.erase(std::unique(fractions.begin(), fractions.end()), fractions.end());
  EXPECT_THAT(fractions, testing::ElementsAre(0.25, 0.5, 0.75, 1));
}

TEST(Compare, RefusesMethodsThatCannotWork) {
  const Samples samples = pool(vec({1, 2, 3}), vec({4, 5, 6}));
  EXPECT_THAT([&] { compare(samples, {.inference = {.test = TestMethod::limit}}); },
              refuses("occur once"));
  EXPECT_THAT([&] { compare(samples, {.inference = {.resamples = 38}}); }, refuses("at least 39"));
  EXPECT_THAT([&] { compare(samples, {.inference = {.level = 95}}); }, refuses("level"));
}

}  // namespace
}  // namespace pwinfer
