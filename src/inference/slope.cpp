#include "inference/slope.hpp"

#include "core/require.hpp"
#include "distance/traits.hpp"
#include "inference/quantiles.hpp"
#include "inference/unseen_mass.hpp"

namespace pwinfer {
namespace {

// Pairs of resamples that measure each sample's distance from its own population.
constexpr Index own_noise_pairs = 8;

// The bias is certain once the noise's low tail costs this share of its high one. With less, the
// noise has few directions, and may have shrunk the estimate instead.
constexpr double steady_noise = 0.25;

// The resamples' distances, and what equal groups give.
struct Spread {
  Spread(const Vector& resampled, double observed, const TestResult& noise, double level)
      : centre(observed),
        median(sorted(resampled)[resampled.size() / 2]),
        high(Tails(resampled, level).high) {
    // Ties belong to the noise, as they do in a test.
    constexpr double tie = 1e-5;
    if (!Tails::exist(noise.null_distribution.size(), level)) return;
    const Tails null(noise.null_distribution, level);
    if (null.high < noise.statistic * (1 - tie)) noise_share = null.high / noise.statistic;
    if (null.high > 0) steadiness = null.low / null.high;
  }

  // How far above the estimate the truth may be. The resamples have the estimate's bias twice.
  [[nodiscard]] double rise(double p) const {
    const double certainty = std::min(std::pow(std::pow(steadiness, p) / steady_noise, 2), 1.0);
    const double bias = changed_as(0, centre, median, p) * std::pow(2 * certainty, 1 / p);
    return std::max(changed_as(high, bias, 0, p) - centre, 0.0);
  }

  double centre;
  double median;
  double high;
  double noise_share = 1;
  double steadiness = 0;
};

// As a share of the estimate. At a true distance t, the square of the estimate's upper quantile is
// noise^2 + 2 slope t + t^2. The resamples give the slope, since their truth is the estimate.
double lowest_share(double noise, double excess) {
  const double slope = ((2 + excess) * excess - noise * noise) / 2;
  const double signal = 1 - noise * noise;
  return signal / (slope + std::sqrt(slope * slope + signal));
}

// Two resamples of one sample lie about as far apart as that sample does from its population.
double own_noise(const Distance& distance, const SlopeDraws& draws) {
  const Draw draw = draws.resamples.parts->on_points(draws.resamples.draw);
  const auto twice = [&](Index b, Weights first, Weights second) {
    Vector unused(first.size());
    for (const Index k : {0, 1}) {
      Weights own = k == 0 ? first : second;
      b % 2 == 0 ? draw(b + k, own, unused) : draw(b - k, unused, own);
    }
  };
  const Vector values = distance.resampled_values({2 * own_noise_pairs, draws.design.sizes, twice});
  // Half of their mass stays in place, so with p under 2 it is the costs that add up.
  const double order = std::min(distance.p(), 2.0);
  return std::pow(values.array().pow(order).sum() / own_noise_pairs, 1 / order);
}

// A frame or a plan that is fitted in several dimensions follows the noise further than resamples
// show. The sliced distance fits neither, and is never larger.
void allow_for_fitting(SlopeInterval& result, const Spread& spread, const Distance& distance,
                       const Matrix& points, const DistanceOptions& options,
                       const SlopeDraws& draws, double value, double level,
                       const Execution& execution) {
  double& lower = result.interval.lower;
  if (lower > 0) {
    const double seen = changed_as(0, spread.centre, spread.median, 2);
    lower = std::min(lower, changed_as(lower, own_noise(distance, draws), seen, 2));
  }
  execution.step("resampling on lines");
  const Minorant lines = on_lines(options, points.cols());
  const Estimate sliced =
      prepare_distance(points, lines.options)->estimate(draws.design.r, draws.design.s);
  const double bound =
      slope_interval(points, lines.options, draws, sliced, level, execution).interval.lower;
  result.lower_end_is_sliced = bound / lines.factor > lower;
  lower = std::clamp(bound / lines.factor, lower, value);
}

}  // namespace

Later<SlopeInterval> plan_slope_interval(Agenda& agenda, const Gauge& gauge, const Matrix& points,
                                         const DistanceOptions& options, const SlopeDraws& draws,
                                         const Estimate& estimate, double level,
                                         Later<TestResult> noise, const Execution& execution) {
  const Design& design = draws.design;
  Tails::depth(draws.resamples.count, level);
  // A regularised distance is not least where the groups are equal.
  const auto exact =
      is_least_at_equality(options)
          ? nullptr
          : std::make_shared<const Gauge>(points, design.counts.r + design.counts.s,
                                          for_testing(options), std::span<const Moves* const>());
  if (!noise) noise = plan_permutations(agenda, exact ? *exact : gauge, draws.noise, design.sizes);
  const Matrix& resampled = gauge.plan(agenda, draws.resamples, design.sizes);
  return [=, &gauge, &points, &options, &draws, &design, &estimate, &resampled, &execution] {
    SlopeInterval result{{0, 0, resampled}, noise()};
    const Gauge& unregularised = exact ? *exact : gauge;
    const double value = estimate.value;
    // Blocks of relabelled rows have no observed distance of their own.
    if (draws.noise.are_blocks) result.noise.statistic = unregularised.observed(draws.resamples);
    const Spread spread(resampled, gauge.observed(draws.resamples), result.noise, level);
    const double widening = draws.resamples.widening(level);
    const double of_frames = normal_quantile(level) * estimate.standard_error;
    const Allowance unseen = unseen_mass_allowance(points, design, *draws.resamples.parts,
                                                   for_resampling(options), value, level);

    result.interval.upper =
        value + std::hypot(widening * spread.rise(options.p), unseen.above, of_frames);
    // Nothing then shows the scale of what might vary.
    if (!PointList(points).varies() || std::min(design.sizes.n, design.sizes.m) == 1)
      result.interval.upper = HUGE_VAL;

    const double excess =
        std::hypot(widening * std::max(spread.high - spread.centre, 0.0), unseen.below, of_frames);
    if (spread.noise_share < 1 && value > 0)
      result.interval.lower = value * lowest_share(spread.noise_share, excess / value);
    if (!is_sliced(options, points.cols()))
      allow_for_fitting(result, spread, *unregularised.on_points(), points, options, draws, value,
                        level, execution);
    return result;
  };
}

SlopeInterval slope_interval(const Matrix& points, const DistanceOptions& options,
                             const SlopeDraws& draws, const Estimate& estimate, double level,
                             const Execution& execution) {
  const Samples& counts = draws.design.counts;
  const Gauge gauge(points, counts.r + counts.s, for_resampling(options),
                    std::array{&draws.noise, &draws.resamples});
  return run_alone(gauge.size(), execution, [&](Agenda& agenda) {
    return plan_slope_interval(agenda, gauge, points, options, draws, estimate, level, {},
                               execution);
  });
}

Interval slope_interval(const Distance& distance, const Samples& samples,
                        const std::optional<TestResult>& permutations, double level, Draws draws,
                        const Execution& execution) {
  require(distance.options() != nullptr,
          "the slope interval needs a distance from prepare_distance");
  const Design design(samples);
  const SlopeDraws of_rows(design, draws, Design::never);
  const Gauge gauge(distance);
  const Estimate estimate{distance.value(design.r, design.s)};
  const auto noise = permutations ? [&] { return *permutations; } : Later<TestResult>();
  return run_alone(gauge.size(), execution,
                   [&](Agenda& agenda) {
                     return plan_slope_interval(agenda, gauge, samples.points, *distance.options(),
                                                of_rows, estimate, level, noise, execution);
                   })
      .interval;
}

}  // namespace pwinfer
