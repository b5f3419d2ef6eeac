#include "inference/law_blocks.hpp"
#include "inference/methods.hpp"
#include "inference/quantiles.hpp"
#include "inference/unseen_mass.hpp"

namespace pwinfer {
namespace {

// The error is the end's slope at a kink, and the mean of both slopes where T curves smoothly.
// Well-filled cells with p >= 2 have some of each, and cover with this share of the start's.
constexpr double start_share = 0.2;

// Past this share of W, the tangent to the p-th root overshoots by more than the noise.
constexpr double far_rise = 0.5;

Later<Interval> plan_percentiles(Agenda& agenda, const Distance& distance, const Design& design,
                                 Draws draws, double level) {
  const double a = design.sizes.effective();
  const Matrix& statistics = agenda.add(
      draws.count, statistic_blocks(distance, design.resamples(draws.seed), std::pow(a, 0.5)));
  return [=, &statistics, &distance, &design] {
    const Matrix values = statistics / std::sqrt(a);
    const Tails tails(values, level);
    const double value = distance.value(design.r, design.s);
    const double more = design.widening(level) - 1;
    return Interval{std::max(tails.low - more * std::max(value - tails.low, 0.0), 0.0),
                    tails.high + more * std::max(tails.high - value, 0.0), values};
  };
}

// From the slopes of W at both ends of the segment from the sample to each resample.
void set_ends(Interval& interval, double value, double p, bool is_curved, double level,
              double widening, const std::function<double()>& resamples_reach) {
  // Without regularisation T is convex, and the start's slope is always the smaller.
  const Vector least = widening * interval.replicates.rowwise().minCoeff();
  const Vector most = widening * interval.replicates.rowwise().maxCoeff();
  interval.lower =
      value -
      Tails(is_curved ? Vector((1 - start_share) * most + start_share * least) : most, level).high;
  const double rise = std::max(-Tails(least, level).low, 0.0);
  const double through_cost = value * std::pow(1 + p * rise / value, 1 / p);
  interval.upper = is_curved ? through_cost : value + rise;
  if (p > 1 && rise > far_rise * value)
    interval.upper = std::min(value + rise, std::max(through_cost, resamples_reach()));
}

// Noise that resamples cannot see adds to the distance as the side of a right triangle does.
// This also gives 0 when the p-value is above (1 - level) / 2.
double share_of_signal(const Distance& distance, const TestResult& permutations, double level) {
  if (!Tails::exist(permutations.null_distribution.size(), level)) return 0;
  const double noise = Tails(permutations.null_distribution, level).high;
  if (noise >= permutations.statistic * (1 - distance.accuracy())) return 0;
  const double order = std::max(distance.p(), 2.0);
  return std::pow(1 - std::pow(noise / permutations.statistic, order), 1 / order);
}

Later<Interval> plan_slopes(Agenda& agenda, const Distance& distance, const Design& design,
                            Draws draws, double level, const Later<TestResult>& permutations,
                            const Execution& execution) {
  const double value = distance.value(design.r, design.s);
  const Matrix& ends = agenda.add(
      draws.count,
      [&, value, source = design.resamples(draws.seed)](Index first, Index count) -> Matrix {
        if (value == 0) return Matrix::Zero(count, 2);
        Matrix slopes = distance.end_derivatives(design.r, design.s, source(first, count));
        for (auto end : slopes.colwise()) end = slopes_of_root(end, value, distance.p());
        return slopes;
      },
      2);
  return [=, &distance, &design, &ends, &execution] {
    const auto resamples_reach = [&] {
      execution.step("resampling again");
      return run_alone(distance, execution,
                       [&](Agenda& further) {
                         return plan_percentiles(further, distance, design, draws, level);
                       })
          .upper;
    };
    Interval interval{0, 0, ends};
    if (value == 0) {
      interval.upper = resamples_reach();
    } else {
      set_ends(interval, value, distance.p(),
               distance.p() >= 2 && !is_mostly_singletons(design.counts), level,
               design.widening(level), resamples_reach);
    }
    const Allowance unseen = unseen_mass_allowance(distance, design, value, level);
    interval.lower = value - std::hypot(std::max(value - interval.lower, 0.0), unseen.below);
    interval.upper = value + std::hypot(std::max(interval.upper - value, 0.0), unseen.above);
    const double signal = permutations ? share_of_signal(distance, permutations(), level) : 1;
    interval.lower = std::clamp(interval.lower, 0.0, value * signal);
    return interval;
  };
}

// The paper's intervals, from replicates of sqrt(a) times the estimate's error.
Later<Interval> plan_reflection(Agenda& agenda, const Distance& distance, const Design& design,
                                const InferenceOptions& options, std::uint64_t seed) {
  const double value = distance.value(design.r, design.s);
  const bool is_limit = options.interval == IntervalMethod::limit;
  const Sizes resampled = resample_sizes(design.sizes, options.resample_exponent.value_or(1));
  const Matrix& replicates = agenda.add(
      options.resamples,
      is_limit ? limit_blocks(distance, design.r, design.s, design.sizes, seed)
               : finite_sample_blocks(distance, design.r, design.s, resampled, value, seed));
  return [=, &replicates, level = options.level, a = design.sizes.effective(),
          p = distance.p()]() -> Interval {
    if (is_limit && value == 0)
      return {0, Tails(replicates, level).high / std::pow(a, 0.5 / p), replicates};
    const Tails error(replicates / std::sqrt(a), level);
    return {std::max(value - error.high, 0.0), std::max(value - error.low, 0.0), replicates};
  };
}

Interval interval_alone(const Distance& distance, const Samples& samples,
                        const InferenceOptions& options, std::uint64_t seed,
                        const Execution& execution, const Later<TestResult>& permutations = {}) {
  const Design design(samples);
  return run_alone(distance, execution, [&](Agenda& agenda) {
    return plan_interval(agenda, distance, design, options, seed, permutations, execution);
  });
}

}  // namespace

Later<Interval> plan_interval(Agenda& agenda, const Distance& distance, const Design& design,
                              const InferenceOptions& options, std::uint64_t seed,
                              const Later<TestResult>& permutations, const Execution& execution) {
  const Draws draws{options.resamples, seed};
  Tails::depth(draws.count, options.level);
  if (options.interval == IntervalMethod::slope)
    return plan_slopes(agenda, distance, design, draws, options.level, permutations, execution);
  if (options.interval == IntervalMethod::percentile)
    return plan_percentiles(agenda, distance, design, draws, options.level);
  return plan_reflection(agenda, distance, design, options, seed);
}

Interval slope_interval(const Distance& distance, const Samples& samples,
                        const std::optional<TestResult>& permutations, double level, Draws draws,
                        const Execution& execution) {
  return interval_alone(distance, samples, {{}, IntervalMethod::slope, draws.count, {}, level},
                        draws.seed, execution,
                        permutations ? [&] { return *permutations; } : Later<TestResult>());
}

Interval bootstrap_interval(const Distance& distance, const Samples& samples, double exponent,
                            double level, Draws draws, const Execution& execution) {
  return interval_alone(distance, samples,
                        {{}, IntervalMethod::bootstrap, draws.count, exponent, level}, draws.seed,
                        execution);
}

Interval limit_interval(const Distance& distance, const Samples& samples, double level, Draws draws,
                        const Execution& execution) {
  return interval_alone(distance, samples, {{}, IntervalMethod::limit, draws.count, {}, level},
                        draws.seed, execution);
}

Interval percentile_interval(const Distance& distance, const Samples& samples, double level,
                             Draws draws, const Execution& execution) {
  return interval_alone(distance, samples, {{}, IntervalMethod::percentile, draws.count, {}, level},
                        draws.seed, execution);
}

}  // namespace pwinfer
