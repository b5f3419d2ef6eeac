#include "pwinfer/compare.hpp"

#include "core/instruction_set.hpp"
#include "core/require.hpp"
#include "core/watch.hpp"
#include "inference/methods.hpp"
#include "inference/observed.hpp"
#include "inference/preparation.hpp"

namespace pwinfer {
namespace {

// With more arcs than this, resampling is far cheaper on equally spaced angles, and as good.
constexpr Index max_resampled_arcs = 128;

// One column holds over 90% of the variance, or some column is dwarfed by another.
bool units_could_hide_a_difference(const Samples& samples) {
  const Vector deviations = pooled_deviations(samples);
  const auto varies = deviations.array() > 0;
  if (varies.count() < 2) return false;
  const Vector shares = deviations.stableNormalized().cwiseAbs2();
  return shares.maxCoeff() > 0.9 || varies.select(shares, 1).minCoeff() < 0.01 * shares.maxCoeff();
}

// Moves the interval to the precise value, and allows for that value's own errors.
Interval recentred(Interval interval, double centre, const Comparison& result, double level) {
  const double margin = normal_quantile(level) * result.estimate.standard_error + result.data.moved;
  const double shift = result.estimate.value - centre;
  if (interval.lower > 0) interval.lower = std::max(interval.lower + shift - margin, 0.0);
  interval.upper = std::max(interval.upper + shift + margin, interval.lower);
  return interval;
}

void locate(Comparison& result, const DistanceOptions& options, const Execution& execution) {
  const Samples rescaled =
      result.frame_is_standardized ? standardized(result.data.samples) : Samples();
  const Samples& data = result.frame_is_standardized ? rescaled : result.data.samples;
  result.frame = result.estimate.frame;
  if (result.frame.size() == 0) {
    DistanceOptions line{.name = DistanceName::max_sliced, .p = options.p, .seed = options.seed};
    // On large, wide data the thorough search takes longer than the test, and finds no more.
    if (data.points.rows() > 1000 && data.points.cols() > 90) line.search = Search::quick;
    result.frame = distance(data, line, execution).frame;
  }
  result.positions = data.points * result.frame.col(0);
}

}  // namespace

Comparison compare(const SampleView& samples, const CompareOptions& options,
                   const Execution& given) {
  const WatchedExecution execution(given);
  const CommonInstructionSet instruction_set(*execution.ranks);
  const InferenceOptions& inference = options.inference;
  validate(options.distance, samples.points.cols());
  validate(inference, options.distance);
  if (!options.preparation.sizes) sizes_of(samples.r, samples.s);
  Comparison result{prepare_samples(samples, options.preparation, options.distance.p)};
  const auto& sizes = options.preparation.sizes;
  const Samples rounded = sizes ? with_sizes(result.data.samples, sizes) : Samples();
  const Samples& counts = sizes ? rounded : result.data.samples;
  result.sizes = sizes_of(counts.r, counts.s);
  require(inference.test != TestMethod::limit || !is_mostly_singletons(counts),
          "the limit test needs well-filled cells, but most points occur once; use the "
          "permutation test, or --bins");

  result.estimate = distance(result.data.samples, options.distance, execution.part(0, 0.02));
  DistanceOptions resampled = options.distance;
  resampled.max_arcs = std::min(resampled.max_arcs, max_resampled_arcs);
  const bool both_ways = !options.preparation.scale && inference.test != TestMethod::none &&
                         units_could_hide_a_difference(counts);
  const double split = both_ways ? 0.7 : 1;
  Inference found =
      infer(counts, resampled, inference, resampled.seed, execution.part(0.02, split));
  result.test = std::move(found.test);
  result.permutations = std::move(found.permutations);
  if (result.test) result.p_value = result.test->p_value;
  if (options.distance.lambda > 0) {
    result.blur = blur(result.data.samples, options.distance, result.estimate);
  } else if (const auto& null = result.permutations ? result.permutations : result.test) {
    result.noise = null->noise;
  }
  if (found.interval) {
    result.interval = recentred(std::move(*found.interval), found.value, result, inference.level);
    result.lower_end_is_sliced = found.lower_limit.has_value();
    if (found.lower_limit)
      result.interval->lower = std::min(result.interval->lower, *found.lower_limit);
  }
  if (both_ways) {
    InferenceOptions test_only = inference;
    test_only.interval = IntervalMethod::none;
    result.standardized_test =
        infer(standardized(counts), resampled, test_only, resampled.seed, execution.part(split, 1))
            .test;
    result.p_value =
        std::min(1.0, 2 * std::min(*result.p_value, result.standardized_test->p_value));
    result.frame_is_standardized = result.estimate.frame.size() == 0 &&
                                   result.standardized_test->p_value < result.test->p_value;
  }
  locate(result, options.distance, execution.part(1, 1));
  return result;
}

Comparison compare(const Samples& samples, const CompareOptions& options,
                   const Execution& execution) {
  return compare(SampleView::of(samples), options, execution);
}

}  // namespace pwinfer
