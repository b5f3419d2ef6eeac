#include "inference/law_blocks.hpp"
#include "inference/methods.hpp"
#include "inference/quantiles.hpp"

namespace pwinfer {
namespace {

Later<Interval> plan_percentiles(Agenda& agenda, const Distance& distance, const Design& design,
                                 Draws draws, double level) {
  const Moves resamples = design.resamples(draws);
  const Matrix& values =
      agenda.add(draws.count, statistic_blocks(distance, resamples.on_points(design.sizes), 1));
  const double more = design.is_plain() ? 0 : resamples.widening(level) - 1;
  return [=, &values, value = distance.value(design.r, design.s)] {
    const Tails tails(values, level);
    return Interval{std::max(tails.low - more * std::max(value - tails.low, 0.0), 0.0),
                    tails.high + more * std::max(tails.high - value, 0.0), values};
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
                        const Execution& execution) {
  const Design design(samples);
  return run_alone(distance.size(), execution, [&](Agenda& agenda) {
    return plan_papers_interval(agenda, distance, design, options, seed);
  });
}

}  // namespace

Later<Interval> plan_papers_interval(Agenda& agenda, const Distance& distance, const Design& design,
                                     const InferenceOptions& options, std::uint64_t seed) {
  const Draws draws{options.resamples, seed};
  Tails::depth(draws.count, options.level);
  if (options.interval == IntervalMethod::percentile)
    return plan_percentiles(agenda, distance, design, draws, options.level);
  return plan_reflection(agenda, distance, design, options, seed);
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
