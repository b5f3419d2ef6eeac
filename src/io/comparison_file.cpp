#include "io/comparison_file.hpp"

#include "core/require.hpp"
#include "io/result_file.hpp"

namespace pwinfer {

void check_output(const RunOptions& target) {
  require(target.force || !exists(target.output), "{} exists; --force replaces it",
          target.output.string());
  static_cast<void>(StagedFile(target.output));
}

void write_comparison(const RunOptions& target, const Comparison& result,
                      const CompareOptions& options, const std::vector<std::string>& columns,
                      const Ranks& ranks, double seconds) {
  const DistanceOptions& distance = options.distance;
  const InferenceOptions& inference = options.inference;
  const Samples& samples = result.data.samples;
  CellResult cell{
      {{"name", name_of(distance.name)},
       {"p", distance.p},
       {"k", distance.k},
       {"lambda", distance.lambda},
       {"n_projections", result.estimate.n_projections},
       {"scale", name_of(options.preparation.scale.value_or(Scale::none))},
       {"bins", options.preparation.bins.value_or(0)},
       {"n", result.sizes.n},
       {"m", result.sizes.m},
       {"test", name_of(inference.test)},
       {"interval", name_of(inference.interval)},
       {"resamples", inference.resamples},
       {"level", inference.level}},
      {{"value", result.estimate.value}, {"standard_error", result.estimate.standard_error}},
      {{"points", samples.points, 0, true},
       {"r", normalized(samples.r)},
       {"s", normalized(samples.s)}}};
  if (inference.resample_exponent)
    cell.attributes.emplace_back("resample_exponent", *inference.resample_exponent);
  if (result.test) {
    cell.results.emplace_back("statistic", result.test->statistic);
    cell.results.emplace_back("p_value", *result.p_value);
    cell.datasets.push_back({"null", result.test->null_distribution});
  }
  if (result.standardized_test) {
    cell.results.emplace_back("standardized_statistic", result.standardized_test->statistic);
    cell.datasets.push_back({"standardized_null", result.standardized_test->null_distribution});
  }
  if (result.permutations)
    cell.datasets.push_back({"permutations", result.permutations->null_distribution});
  cell.datasets.push_back({"frame", result.frame, 0, true});
  cell.datasets.push_back({"positions", result.positions});
  cell.datasets.push_back({"loadings", result.loadings()});
  cell.attributes.emplace_back("frame_scale",
                               name_of(result.frame_is_standardized ? Scale::sd : Scale::none));
  if (result.noise) cell.results.emplace_back("noise", *result.noise);
  if (result.interval) {
    const Matrix& replicates = result.interval->replicates;
    cell.results.emplace_back("lower", result.interval->lower);
    cell.results.emplace_back("upper", result.interval->upper);
    if (inference.interval == IntervalMethod::slope) {
      cell.datasets.push_back({"start_slopes", replicates.col(0)});
      cell.datasets.push_back({"end_slopes", replicates.col(1)});
    } else {
      cell.datasets.push_back({"replicates", replicates});
    }
  }
  check_output(target);
  ResultWriter writer(target.output);
  writer.add(cell);
  writer.add_names("/cells/0/columns", columns);
  writer.finish({{"kind", "compare"}, {"seed", std::to_string(distance.seed)}}, ranks, seconds);
}

}  // namespace pwinfer
