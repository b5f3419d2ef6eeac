#include "inference/observed.hpp"
#include "inference/pair_sampler.hpp"
#include "inference/replications.hpp"
#include "inference/unseen_mass.hpp"
#include "pwinfer/inference.hpp"

namespace pwinfer {
namespace {

// From replicates of sqrt(a) times the estimate's error.
Interval reflected(const Observed& observed, const Vector& replicates, double level) {
  const Tails error(replicates / std::sqrt(observed.sizes.effective()), level);
  return {std::max(observed.value - error.high, 0.0), std::max(observed.value - error.low, 0.0),
          replicates};
}

// The rooted derivatives of T at both ends of each segment, taken inside it.
Matrix end_derivatives(const Distance& distance, const Observed& observed, Draws draws,
                       const Execution& execution) {
  const PairSampler sampler(observed.r, observed.s, observed.sizes, draws.seed);
  const auto compute = [&](Index first, Index count) {
    return distance.end_derivatives(observed.r, observed.s, sampler.resamples(first, count));
  };
  return replicate(distance, draws.count, execution, compute, 2);
}

}  // namespace

Interval slope_interval(const Distance& distance, const Samples& samples,
                        const std::optional<TestResult>& permutations, double level, Draws draws,
                        const Execution& execution) {
  Tails::depth(draws.count, level);
  const Observed observed(distance, samples);
  const double value = observed.value;
  const double p = distance.p();
  const auto resamples_reach = [&] {
    return percentile_interval(distance, samples, level, draws, execution.part(1, 1)).upper;
  };

  Interval interval{0, 0, Matrix::Zero(draws.count, 2)};
  if (value == 0) {
    interval.upper = resamples_reach();
  } else {
    const Matrix ends = end_derivatives(distance, observed, draws, execution);
    for (const Index end : {0, 1})
      interval.replicates.col(end) = slopes_of_root(ends.col(end), value, p);
    // Without regularisation T is convex, and the start's slope is always the smaller.
    const Vector least = interval.replicates.rowwise().minCoeff();
    const Vector most = interval.replicates.rowwise().maxCoeff();
    // The error is the end's slope at a kink, but only the mean of both where T curves smoothly.
    // On well-filled cells with p >= 2 it mostly does, and part of that margin can go.
    const bool is_curved = p >= 2 && !is_mostly_singletons(samples);
    interval.lower = value - Tails(is_curved ? Vector(0.8 * most + 0.2 * least) : most, level).high;
    const double rise = std::max(-Tails(least, level).low, 0.0);
    const double through_cost = value * std::pow(1 + p * rise / value, 1 / p);
    interval.upper = is_curved ? through_cost : value + rise;
    // The tangent to the p-th root overshoots without bound as W nears 0. The root itself does not.
    if (p > 1 && rise > value / 2)
      interval.upper = std::min(value + rise, std::max(through_cost, resamples_reach()));
  }

  const Allowance unseen = unseen_mass_allowance(distance, samples, observed, level);
  interval.lower = value - std::hypot(std::max(value - interval.lower, 0.0), unseen.below);
  interval.upper = value + std::hypot(std::max(interval.upper - value, 0.0), unseen.above);
  // Noise that resamples cannot see adds to the distance as the side of a right triangle does.
  // This also puts the lower end at 0 when the p-value is above (1 - level) / 2.
  const double noise = permutations ? Tails(permutations->null_distribution, level).high : 0;
  const double order = std::max(p, 2.0);
  const double signal = noise < value * (1 - distance.accuracy())
                            ? value * std::pow(1 - std::pow(noise / value, order), 1 / order)
                            : 0;
  interval.lower = std::clamp(interval.lower, 0.0, signal);
  return interval;
}

Interval bootstrap_interval(const Distance& distance, const Samples& samples, double exponent,
                            double level, Draws draws, const Execution& execution) {
  const Observed observed(distance, samples);
  return reflected(
      observed,
      finite_sample_law(distance, observed.r, observed.s, resample_sizes(observed.sizes, exponent),
                        observed.value, draws, execution),
      level);
}

Interval limit_interval(const Distance& distance, const Samples& samples, double level, Draws draws,
                        const Execution& execution) {
  const Observed observed(distance, samples);
  const Vector limit =
      limit_law(distance, observed.r, observed.s, observed.sizes, draws, execution);
  if (observed.value > 0) return reflected(observed, limit, level);
  return {0, Tails(limit, level).high / std::pow(observed.sizes.effective(), 0.5 / distance.p()),
          limit};
}

Interval percentile_interval(const Distance& distance, const Samples& samples, double level,
                             Draws draws, const Execution& execution) {
  const Observed observed(distance, samples);
  const Vector values =
      finite_sample_law(distance, observed.r, observed.s, observed.sizes, 0.0, draws, execution) /
      std::sqrt(observed.sizes.effective());
  const Tails tails(values, level);
  return {tails.low, tails.high, values};
}

}  // namespace pwinfer
