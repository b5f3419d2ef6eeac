#include "cli/sample_commands.hpp"

#include "report/comparison_report.hpp"

#include "core/stopwatch.hpp"
#include "io/comparison_file.hpp"

namespace pwinfer {
namespace {

Request read_request(const Arguments& arguments, const Ranks& ranks) {
  // Mistaken options should not wait for large files.
  validate(arguments.options.distance, arguments.options.distance.k);
  validate(arguments.options.inference, arguments.options.distance);
  Request request{read_input(arguments.input, ranks), arguments.options,
                  !arguments.input.weights.empty()};
  DistanceOptions& distance = request.options.distance;
  if (!arguments.projections.empty()) {
    read_projections(arguments.projections, request.input.columns, distance,
                     {arguments.input.format.decimal}, ranks);
  }
  request.samples = SampleView::of(request.input.samples);
  validate(distance, request.samples.points.cols());
  return request;
}

}  // namespace

std::string distance_command(const Arguments& arguments, const Execution& execution) {
  const Request request = read_request(arguments, *execution.ranks);
  std::string report;
  execution.ranks->on_root([&] {
    const Measurement result = measure(request.samples, request.options, execution);
    report =
        arguments.json ? to_text(estimate_json(request, result)) : estimate_text(request, result);
  });
  return report;
}

std::string compare_command(const Arguments& arguments, const Execution& execution) {
  const Stopwatch clock;
  const Ranks& ranks = *execution.ranks;
  const Request request = read_request(arguments, ranks);
  const bool stores = !arguments.run.output.empty();
  if (stores) ranks.on_root([&] { check_output(arguments.run); });
  const Comparison result = compare(request.samples, request.options, execution);
  if (stores) {
    ranks.on_root([&] {
      write_comparison(arguments.run, result, request.options, request.input.columns, ranks,
                       clock.seconds());
    });
  }
  return arguments.json ? to_text(comparison_json(request, result))
                        : comparison_text(request, result);
}

}  // namespace pwinfer
