#include "cli/sample_commands.hpp"

#include "cli/sample_report.hpp"

namespace pwinfer {
namespace {

Data read_data(const Arguments& arguments, const Ranks& ranks) {
  Data data{read_input(arguments.input, ranks), arguments.distance};
  if (!arguments.projections.empty()) {
    read_projections(arguments.projections, data.input.columns, data.options,
                     {arguments.input.format.decimal}, ranks);
  }
  Samples& samples = data.input.samples;
  validate(data.options, samples.points.cols());
  samples = merge_repeats(samples);
  if (arguments.scale == Scale::sd) samples = standardized(std::move(samples));
  if (arguments.bins) {
    Binned result = binned(samples, *arguments.bins, data.options.p);
    samples = std::move(result.samples);
    data.moved = result.moved;
  }
  return data;
}

}  // namespace

std::string distance_command(const Arguments& arguments, const Execution& execution) {
  const Data data = read_data(arguments, *execution.ranks);
  Estimate estimate;
  execution.ranks->on_root(
      [&] { estimate = distance(data.input.samples, data.options, execution); });
  if (arguments.json) return to_text(estimate_json(data, arguments, estimate));
  return describe_data(data, arguments) + "\n" +
         labelled("Distance", describe_value(data.options, estimate)) +
         labelled("Method", describe_method(data.options, estimate));
}

}  // namespace pwinfer
