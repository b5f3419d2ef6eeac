#include "inference/methods.hpp"

#include "core/require.hpp"
#include "inference/observed.hpp"
#include "projection/plane.hpp"

namespace pwinfer {

namespace {

// Resamples cannot see the bias of transport in several dimensions between points that never
// repeat.
bool hides_its_bias(const Samples& counts, const DistanceOptions& options) {
  const bool is_dense =
      options.k > 1 || options.name == DistanceName::wasserstein || options.lambda > 0;
  return is_dense && counts.points.cols() > 1 && is_mostly_singletons(counts);
}

// The lower end of a distance on lines that is never larger. For an average, slicing each frame's
// projection again shrinks its distance by at least a known factor, which is put back.
double sliced_lower_end(const Samples& counts, const DistanceOptions& options, double level,
                        Draws draws, std::optional<TestResult> permutations,
                        const Execution& execution) {
  const Index dimension = counts.points.cols();
  DistanceOptions slices{.p = options.p, .search = Search::quick, .seed = options.seed};
  double factor = 1;
  if (is_maximum(options.name)) {
    slices.name = DistanceName::max_sliced;
  } else if (options.projections.size() > 0) {
    slices.projections = options.projections.leftCols(dimension);
    slices.projection_weights = options.projection_weights;
  } else {
    slices.n_projections = 128;
    factor = embedding_factor(1, options.name == DistanceName::wasserstein ? dimension : options.k,
                              options.p);
  }
  const auto sliced = prepare_distance(counts.points, slices);
  if (!permutations) permutations = permutation_test(*sliced, counts, draws, execution);
  const double lower =
      slope_interval(*sliced, counts, permutations, level, draws, execution).lower -
      normal_quantile(level) *
          sliced->estimate(normalized(counts.r), normalized(counts.s)).standard_error;
  return std::max(lower, 0.0) / factor;
}

}  // namespace

void validate(const InferenceOptions& options, const DistanceOptions& distance) {
  require(distance.lambda == 0 || options.test == TestMethod::permutation ||
              options.test == TestMethod::none,
          "the {} test exists only for lambda = 0; use the permutation test",
          name_of(options.test));
  require(options.resamples >= 1 && options.resamples <= limits::replications,
          "resamples must be from 1 to {}, not {}", limits::replications, options.resamples);
  require(options.level > 0 && options.level < 1, "the level must be between 0 and 1, not {}",
          options.level);
  if (options.resample_exponent) resample_sizes({1, 1}, *options.resample_exponent);
  if (options.interval != IntervalMethod::none) Tails::depth(options.resamples, options.level);
}

Inference infer(const Samples& counts, const DistanceOptions& distance_options,
                const InferenceOptions& options, std::uint64_t seed, const Execution& execution) {
  DistanceOptions quick = distance_options;
  quick.search = Search::quick;
  const auto prepared = prepare_distance(counts.points, quick);
  const Distance& distance = *prepared;
  const Draws draws{options.resamples, seed};
  const double level = options.level;
  const bool has_interval = options.interval != IntervalMethod::none;
  const Execution testing = execution.part(0, has_interval ? 0.4 : 1);
  const Execution bounding = execution.part(0.4, 1);

  Inference result{distance.value(normalized(counts.r), normalized(counts.s))};
  if (quick.lambda > 0) {
    // A regularised value is not least at r = s, so permuting it would miss plain differences.
    quick.lambda = 0;
    if (options.test != TestMethod::none) {
      result.test =
          permutation_test(*prepare_distance(counts.points, quick), counts, draws, testing);
    }
  } else if (options.test == TestMethod::permutation || options.interval == IntervalMethod::slope) {
    result.permutations = permutation_test(distance, counts, draws, testing);
  }
  const Execution further = result.permutations ? testing.part(1, 1) : testing;
  switch (options.test) {
    case TestMethod::permutation:
      if (result.permutations) result.test = result.permutations;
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
          slope_interval(distance, counts, result.permutations, level, draws, bounding);
      if (result.interval->lower > 0 && hides_its_bias(counts, distance_options)) {
        // With k = 1 the regularised distance's test has already permuted that very distance.
        const bool is_permuted = is_maximum(quick.name) && quick.k == 1;
        result.lower_limit =
            sliced_lower_end(counts, distance_options, level, draws,
                             is_permuted ? result.test : std::nullopt, bounding.part(1, 1));
        result.interval->lower = std::min(result.interval->lower, *result.lower_limit);
      }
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
