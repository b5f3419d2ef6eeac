#include "pwinfer/laws.hpp"

#include "study/spaces.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

constexpr Index runs = 20'000;

// Two samples from one law exceed this with a probability of 0.001.
const double ks_noise = 1.95 * std::sqrt(2.0 / runs);

Vector normals(Index item) {
  Stream stream(Key(1, "reference"), item);
  return normal_matrix(runs, 1, stream);
}

TEST(LimitLaw, OfTwoPointsIsAFoldedNormal) {
  const Vector half = vec({0.5, 0.5});
  for (const double p : {1.0, 2.0, 3.5, 200.0}) {
    const auto distance = prepare_distance(vec({0, 3}), {.p = p});
    const Vector draws = limit_law(*distance, half, half, {100, 700}, {runs});
    const Vector expected = 3 * (normals(0).array().abs() / 2).pow(1 / p);
    EXPECT_LT(kolmogorov_smirnov(draws, expected), ks_noise) << p;
  }
}

TEST(LimitLaw, SkipsEmptyCells) {
  const Vector r = vec({0.5, 0, 0.5});
  const Vector draws = limit_law(*prepare_distance(vec({0, 1.5, 3}), {}), r, r, {1, 1}, {runs});
  EXPECT_LT(kolmogorov_smirnov(draws, 3 * (normals(0).array().abs() / 2).sqrt()), ks_noise);
}

TEST(LimitLaw, WeighsUnequalSamples) {
  // W_1 = r_1 - s_1, whose variance is delta r_1 r_2 + (1 - delta) s_1 s_2 with delta = 0.9.
  const Vector draws = limit_law(*prepare_distance(vec({0, 1}), {.p = 1}), vec({0.5, 0.5}),
                                 vec({0.02, 0.98}), {10, 90}, {runs});
  EXPECT_LT(kolmogorov_smirnov(draws, std::sqrt(0.9 * 0.25 + 0.1 * 0.0196) * normals(0)), ks_noise);
}

TEST(LimitLaw, IsReachedWhereTheDualIsNotUnique) {
  // The first cumulative sums tie, so the limit has a folded part and a positive mean.
  const Vector r = vec({0.4, 0.5, 0.1});
  const Vector s = vec({0.4, 0.1, 0.5});
  for (const double p : {1.0, 2.0}) {
    const auto distance = prepare_distance(vec({0, 3, 4}), {.p = p});
    const Sizes sizes{100'000'000, 300'000'001};
    const Vector limit = limit_law(*distance, r, s, sizes, {runs});
    const Vector finite =
        finite_sample_law(*distance, r, s, sizes, centre_of(*distance, r, s), {runs});
    EXPECT_GT(limit.mean(), 0.5);
    EXPECT_LT(kolmogorov_smirnov(finite, limit), ks_noise) << p;
  }
}

TEST(LimitLaw, IsReachedOnAGrid) {
  for (const double p : {1.0, 2.0}) {
    for (const double separation : {0.0, 1.0}) {
      const Samples space = make_population({"grid", 3}, separation, 1);
      const auto distance = prepare_distance(space.points, {.p = p});
      const Sizes sizes{40'000'000, 10'000'000};
      const auto centre = centre_of(*distance, space.r, space.s);
      EXPECT_EQ(centre.has_value(), separation > 0);
      EXPECT_LT(
          kolmogorov_smirnov(finite_sample_law(*distance, space.r, space.s, sizes, centre, {runs}),
                             limit_law(*distance, space.r, space.s, sizes, {runs})),
          ks_noise);
    }
  }
}

TEST(FiniteSampleLaw, ExtendsWithoutChangingEarlierDraws) {
  const Samples space = make_population({"grid", 3}, 1, 1);
  const auto distance = prepare_distance(space.points, {});
  const Vector few = finite_sample_law(*distance, space.r, space.s, {50, 60}, {}, {101});
  const Vector many = finite_sample_law(*distance, space.r, space.s, {50, 60}, {}, {1000});
  EXPECT_TRUE(few.isApprox(many.head(101), 1e-13));
}

TEST(Bootstrap, ResampleSizesKeepTheRatio) {
  EXPECT_EQ(resample_sizes({1000, 3000}, 0.5).n, 32);
  EXPECT_EQ(resample_sizes({1000, 3000}, 0.5).m, 96);
  EXPECT_EQ(resample_sizes({1000, 2}, 0.5).m, 1);
  EXPECT_THAT([] { resample_sizes({10, 10}, 1.5); }, refuses("exponent"));
}

TEST(KolmogorovSmirnov, CountsTiesOnce) {
  EXPECT_EQ(kolmogorov_smirnov(vec({1, 1, 2, 2}), vec({2, 1})), 0);
  EXPECT_EQ(kolmogorov_smirnov(vec({1, 2, 3, 4}), vec({2.5, 9})), 0.5);
  EXPECT_EQ(kolmogorov_smirnov(vec({5}), vec({1, 2})), 1);
}

}  // namespace
}  // namespace pwinfer
