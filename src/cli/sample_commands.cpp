#include "cli/sample_commands.hpp"

#include "report/comparison_report.hpp"

#include "core/rounding.hpp"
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

template <class Work>
auto naming_columns(const Request& request, Work work) {
  try {
    return work();
  } catch (const SwampedColumn& error) {
    const std::vector<std::string>& names = request.input.columns;
    throw InputError(SwampedColumn::message(names[error.large], names[error.small]));
  }
}

}  // namespace

std::string distance_command(const Arguments& arguments, const Execution& execution) {
  const Request request = read_request(arguments, *execution.ranks);
  std::string report;
  execution.ranks->on_root([&] {
    const Measurement result = naming_columns(
        request, [&] { return measure(request.samples, request.options, execution); });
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
  const Comparison result =
      naming_columns(request, [&] { return compare(request.samples, request.options, execution); });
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
