#include "services/many.hpp"

#include "core/instruction_set.hpp"
#include "core/memory.hpp"
#include "core/require.hpp"
#include "core/signature.hpp"
#include "core/text.hpp"
#include "parallel/scheduler.hpp"
#include "services/run_job.hpp"

namespace pwinfer {
namespace {

// Rank 0 gets all the rows.
Matrix compute_in_memory(const Task& task, const Execution& execution) {
  const Ranks& ranks = *execution.ranks;
  const CommonInstructionSet instruction_set(ranks);
  const Index size = task.blocks.outputs + 1;
  std::vector<double> kept;  // each row after its number, from 1
  const auto keep = [&](const Task& /*task*/, Index block, const Matrix& row) {
    kept.push_back(static_cast<double>(block + 1));
    kept.insert(kept.end(), row.data(), row.data() + row.size());
  };
  work_through({task}, {{0, 0, task.blocks.count()}},
               {keep, [](bool /*force*/) {}, [] { return false; }, [] {}}, execution);
  const Matrix lengths = ranks.gather(Matrix::Constant(1, 1, static_cast<double>(kept.size())));
  kept.resize(static_cast<std::size_t>(lengths.maxCoeff()));
  const Matrix all = ranks.gather(Matrix::Map(kept.data(), size, std::ssize(kept) / size));
  Matrix rows(task.blocks.count(), size - 1);
  for (const auto& row : all.colwise()) {
    if (row[0] > 0) rows.row(static_cast<Index>(row[0]) - 1) = row.tail(size - 1);
  }
  return rows;
}

// Adds a cell for each comparison that was made, and notes the others.
void store(const Description& result, const std::string& place, ResultWriter& writer,
           std::string& left_out) {
  const std::string own =
      place + (result["name"] ? printable(result["name"].as<std::string>()) + ": " : "");
  const Item& parts = result["each"] ? result["each"] : result["pairs"];
  if (parts) {
    for (const Item& part : parts.as<List>()) store(part.as<Description>(), own, writer, left_out);
  } else if (result["reason"]) {
    left_out += own + result["reason"].as<std::string>() + "\n";
  } else {
    writer.add(result);
  }
}

Description compute_into_file(const PairList& list, const Task& task, const Execution& execution) {
  const Stopwatch clock;
  const Request& request = list.request;
  const Job job{task};
  const auto stored_rows = [&](const StoredDraws& stored, Index /*task*/) -> Matrix {
    const Vector numbers = stored.read(task.identity);
    return numbers.reshaped(numbers.size() / task.blocks.outputs, task.blocks.outputs);
  };
  Description result;
  const auto assemble = [&](ResultWriter& writer, const StoredJob::Reader& read) {
    const Matrix rows = read(task);
    result = describe(list, rows);
    std::string left_out;
    store(result, "", writer, left_out);
    writer.add_to_first_cell({"records", rows.reshaped(), task.identity});
    writer.attributes = {{"not_compared", left_out}, {"each", list.data.subset_column}};
    if (const Item& overall = result["p_value"])
      writer.attributes.emplace_back("p_value", overall.as<double>());
    if (const Item& verdict = result["verdict"])
      writer.attributes.emplace_back("verdict", verdict.as<std::string>());
  };
  const std::string fingerprint = fmt::format("{:016x}", task.identity);
  const RunResult run =
      run_job({job,
               fingerprint,
               fingerprint,
               {{"kind", "comparisons"}, {"seed", std::to_string(request.options.distance.seed)}},
               [](const std::string& /*saved*/) { return "other data or options"; },
               stored_rows,
               assemble},
              request.run, clock, execution);
  if (run.status == RunStatus::stopped)
    throw Stopped("stopped and saved; the same command resumes");
  execution.ranks->on_root([&] {
    if (!result.fields.empty()) return;
    const Matrix rows = stored_rows(StoredDraws(run.output, build_signature()), 0);
    require(rows.size() > 0, "{} was made by another build; --force replaces it",
            run.output.string());
    result = describe(list, rows);
  });
  return result;
}

}  // namespace

Description compare_many(const PairList& list, const Execution& execution) {
  const Task task = list.task();
  // Each number becomes a named field, and then JSON or Python.
  constexpr double bytes_a_number = 250;
  execution.ranks->on_root([&] {
    require_memory(bytes_a_number * static_cast<double>(task.blocks.count() * task.blocks.outputs),
                   fmt::format("the result of {} comparisons", task.blocks.count()),
                   "use fewer --groups or --columns");
  });
  execution.step(fmt::format("making {} comparisons", task.blocks.count()));
  if (!list.request.run.output.empty()) return compute_into_file(list, task, execution);
  const Matrix rows = compute_in_memory(task, execution);
  Description result;
  execution.ranks->on_root([&] { result = describe(list, rows); });
  return result;
}

}  // namespace pwinfer
