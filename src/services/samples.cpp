#include "core/instruction_set.hpp"
#include "core/require.hpp"
#include "core/rounding.hpp"
#include "core/stopwatch.hpp"
#include "core/watch.hpp"
#include "data/data_set.hpp"
#include "data/preparation.hpp"
#include "distance/in_place.hpp"
#include "io/result_file.hpp"
#include "pwinfer/services.hpp"
#include "services/describe.hpp"
#include "services/many.hpp"
#include "services/run_job.hpp"

namespace pwinfer::services {
namespace {

// Points that keep their place are not copied.
Description measure(const DataSet& data, const CompareOptions& options,
                    const Execution& execution) {
  const SampleView rows = two_samples(data);
  validate(options.distance, rows.points.cols());
  if (options.preparation.scale != Scale::sd && !options.preparation.bins &&
      !may_have_rounding_noise(rows.points))
    return describe(data, options, pwinfer::distance(rows.merged(), options.distance, execution),
                    0);
  const Binned prepared = prepare_samples(rows, options.preparation, options.distance.p);
  return describe(data, options, pwinfer::distance(prepared.samples, options.distance, execution),
                  prepared.moved);
}

Description measure_pairs(const PairList& list, const Execution& execution) {
  const DataSet& data = list.data;
  const Index count = std::ssize(list.pairs);
  Matrix matrix = Matrix::Zero(std::ssize(data.groups), std::ssize(data.groups));
  List pairs;
  for (const PairList::Pair& pair : list.pairs) {
    const auto [a, b] = pair.groups;
    const Description own = measure(list.data_of(pair), list.request.options, {});
    matrix(static_cast<Index>(a), static_cast<Index>(b)) = own["value"].as<double>();
    pairs.emplace_back(Description{{"groups", List{data.groups[a].name, data.groups[b].name}},
                                   {"value", own["value"]},
                                   {"standard_error", own["standard_error"]}});
    execution.progress(static_cast<double>(pairs.size()) / static_cast<double>(count));
  }
  Description all = describe_groups(data, list.request.options);
  all.add("pairs", std::move(pairs));
  all.add("matrix", Matrix(matrix + matrix.transpose()));
  return all;
}

void check_output(const RunOptions& target) {
  require(target.force || !exists(target.output), "{} exists; --force replaces it",
          target.output.string());
  static_cast<void>(StagedFile(target.output));
}

}  // namespace

DataSet read(Request& request, Scope command, const Ranks& ranks) {
  DistanceOptions& options = request.options.distance;
  // Mistaken options should not wait for large files.
  validate(options, options.k);
  validate(request.options.inference, options);
  validate(request.options.design);
  DataSet data = select(read_tables(request.input, ranks), request, command);
  if (!request.projections.empty()) {
    read_projections(request.projections, data.columns, options, {request.input.format.decimal},
                     ranks);
  }
  return data;
}

DataSet select(std::vector<Table> tables, const Request& request, Scope command) {
  Selection selection = request.input.selection();
  if (command == in_compare) selection.design = request.options.design;
  selection.is_for_combined_test =
      command == in_compare && request.options.inference.test == TestMethod::combined;
  // Masses have no rows that could depend on one another.
  if (selection.design && request.options.preparation.sizes) selection.design->independent = true;
  return select_data(std::move(tables), selection);
}

Description distance(const DataSet& data, const Request& request, const Execution& execution) {
  Description result;
  execution.step("measuring the distance");
  execution.ranks->on_root([&] {
    result = naming_columns(data, [&] {
      return has_many(data) ? measure_pairs(PairList(data, request), WatchedExecution(execution))
                            : measure(data, request.options, execution);
    });
  });
  return result;
}

Description compare(const DataSet& data, const Request& request, const Execution& execution) {
  validate(request.run);
  require(!request.run.time_limit || (has_many(data) && !request.run.output.empty()),
          "--time-limit is for over two groups or --each, with an --output to save the work");
  if (has_many(data)) {
    require(!request.options.preparation.sizes, "--sizes is for one comparison of two groups");
    validate(request.options.inference, request.options.distance);
    return compare_many(PairList(data, request), execution);
  }
  if (data.groups.size() == 2 && reference_of(data, request) == 1) {
    DataSet swapped = data.pair(1, 0);
    swapped.notes = data.notes;
    return compare(swapped, request, execution);
  }
  const Stopwatch clock;
  const Ranks& ranks = *execution.ranks;
  // The stored result names the instruction set that made it.
  const CommonInstructionSet instruction_set(ranks);
  const bool stores = !request.run.output.empty();
  if (stores) ranks.on_root([&] { check_output(request.run); });
  Description result = describe(data, request.options, naming_columns(data, [&] {
                                  return pwinfer::compare(data, request.options, execution);
                                }));
  if (!stores) return result;
  ranks.on_root([&] {
    check_output(request.run);
    ResultWriter writer(request.run.output);
    writer.add(result);
    writer.finish({{"kind", "compare"}, {"seed", std::to_string(request.options.distance.seed)}},
                  ranks, clock.seconds());
  });
  return result;
}

}  // namespace pwinfer::services
