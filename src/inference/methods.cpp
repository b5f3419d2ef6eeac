#include "inference/methods.hpp"

#include "core/require.hpp"
#include "inference/observed.hpp"

namespace pwinfer {

void validate(const InferenceOptions& options, const DistanceOptions& /*distance*/) {
  require(options.resamples >= 1 && options.resamples <= limits::replications,
          "resamples must be from 1 to {}, not {}", limits::replications, options.resamples);
  require(options.level > 0 && options.level < 1, "the level must be between 0 and 1, not {}",
          options.level);
  if (options.resample_exponent) resample_sizes({1, 1}, *options.resample_exponent);
  if (options.interval != IntervalMethod::none) Tails::depth(options.resamples, options.level);
}

Inference infer(const Samples& counts, const DistanceOptions& distance_options,
                const InferenceOptions& options, std::uint64_t seed, const Execution& execution) {
  const auto prepared = prepare_distance(counts.points, distance_options);
  const Distance& distance = *prepared;
  const Draws draws{options.resamples, seed};
  const double level = options.level;
  const bool has_interval = options.interval != IntervalMethod::none;
  const Execution testing = execution.part(0, has_interval ? 0.4 : 1);
  const Execution bounding = execution.part(0.4, 1);

  Inference result{distance.value(normalized(counts.r), normalized(counts.s))};
  if (options.test == TestMethod::permutation || options.interval == IntervalMethod::slope) {
    result.permutations = permutation_test(distance, counts, draws, testing);
  }
  const Execution further = result.permutations ? testing.part(1, 1) : testing;
  switch (options.test) {
    case TestMethod::permutation:
      result.test = result.permutations;
      break;
    case TestMethod::bootstrap:
      result.test =
          bootstrap_test(distance, counts, options.resample_exponent.value_or(0.5), draws, further);
      break;
    case TestMethod::limit:
      result.test = limit_test(distance, counts, draws, further);
      break;
    case TestMethod::none:
      break;
  }
  switch (options.interval) {
    case IntervalMethod::slope:
      result.interval =
          slope_interval(distance, counts, *result.permutations, level, draws, bounding);
      break;
    case IntervalMethod::bootstrap:
      result.interval = bootstrap_interval(distance, counts, options.resample_exponent.value_or(1),
                                           level, draws, bounding);
      break;
    case IntervalMethod::limit:
      result.interval = limit_interval(distance, counts, level, draws, bounding);
      break;
    case IntervalMethod::percentile:
      result.interval = percentile_interval(distance, counts, level, draws, bounding);
      break;
    case IntervalMethod::none:
      break;
  }
  return result;
}

}  // namespace pwinfer
