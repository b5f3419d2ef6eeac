#include "inference/resampling.hpp"

#include "distance/traits.hpp"
#include "inference/quantiles.hpp"

namespace pwinfer {
namespace {

// Moves one of the paper's intervals from the resampled distance's `centre` to the precise value,
// and allows for that value's own error.
Interval moved_to(const Estimate& estimate, Interval interval, double centre, double level) {
  const double margin = normal_quantile(level) * estimate.standard_error;
  const double shift = estimate.value - centre;
  if (interval.lower > 0) interval.lower = std::max(interval.lower + shift - margin, 0.0);
  interval.upper = std::max(interval.upper + shift + margin, interval.lower);
  return interval;
}

}  // namespace

std::optional<TestResult> resample_distance(const Design& design, const CompareOptions& options,
                                            TestMethod method, const Moves* relabellings,
                                            const SlopeDraws* draws, const Execution& execution,
                                            Comparison& result) {
  InferenceOptions wanted = options.inference;
  wanted.test = method;
  if (method == TestMethod::none && wanted.interval == IntervalMethod::none) return {};
  const DistanceOptions& distance = options.distance;
  const Matrix& points = design.counts.points;
  const Vector counts = design.counts.r + design.counts.s;
  const bool permutes = method == TestMethod::permutation;
  const bool is_testable = is_least_at_equality(distance);

  // The paper's methods move rows, which no blocks stand for.
  const Moves of_rows;
  std::vector<const Moves*> moves;
  if (method != TestMethod::none) moves.push_back(permutes ? relabellings : &of_rows);
  if (draws != nullptr) moves.insert(moves.end(), {&draws->noise, &draws->resamples});
  if (draws == nullptr && wanted.interval != IntervalMethod::none) moves.push_back(&of_rows);
  std::optional<Moves> of_noise;
  if (permutes && relabellings->are_blocks && draws == nullptr && is_testable)
    moves.push_back(&of_noise.emplace(design.noise({wanted.resamples, distance.seed}, 0)));
  execution.step("resampling");
  const Gauge gauge(points, counts, for_resampling(distance), moves);
  std::optional<Gauge> unregularised;
  if (permutes && !is_testable) unregularised.emplace(points, counts, for_testing(distance), moves);

  Agenda agenda(gauge.size());
  Later<TestResult> test;
  Later<SlopeInterval> slope;
  Later<Interval> interval;
  if (permutes) {
    test = plan_permutations(agenda, is_testable ? gauge : *unregularised, *relabellings,
                             design.sizes);
  } else if (method != TestMethod::none) {
    test = plan_papers_test(agenda, *gauge.on_points(), design, wanted, distance.seed);
  }
  // A test on rows is the best measure of the noise, and is there already.
  Later<TestResult> noise = permutes && !relabellings->are_blocks ? test : nullptr;
  if (of_noise) noise = plan_permutations(agenda, gauge, *of_noise, design.sizes);
  if (draws != nullptr) {
    slope = plan_slope_interval(agenda, gauge, points, distance, *draws, result.estimate,
                                wanted.level, noise, execution);
  } else if (wanted.interval != IntervalMethod::none) {
    interval = plan_papers_interval(agenda, *gauge.on_points(), design, wanted, distance.seed);
  }
  agenda.run(execution);
  execution.step("finishing");

  if (noise && is_testable) result.noise = result.permutations.emplace(noise()).noise;
  if (test && !permutes && !slope) result.noise = test().noise;
  if (slope) {
    SlopeInterval found = slope();
    result.interval = std::move(found.interval);
    result.lower_end_is_sliced = found.lower_end_is_sliced;
    if (is_testable) result.noise = result.permutations.emplace(std::move(found.noise)).noise;
  } else if (interval) {
    result.interval = moved_to(result.estimate, interval(),
                               gauge.on_points()->value(design.r, design.s), wanted.level);
  }
  if (result.interval) {
    result.interval->lower = std::max(result.interval->lower - result.data.moved, 0.0);
    result.interval->upper += result.data.moved;
  }
  return test ? std::optional(test()) : std::nullopt;
}

}  // namespace pwinfer
