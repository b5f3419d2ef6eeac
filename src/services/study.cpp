#include "pwinfer/study.hpp"

#include "core/memory.hpp"
#include "core/require.hpp"
#include "core/watch.hpp"
#include "io/checkpoint/store.hpp"
#include "io/study/file.hpp"
#include "services/run_job.hpp"
#include "study/forecast.hpp"

namespace pwinfer {
namespace {

// A summary holds each of a cell's series, and sorts a copy.
void require_room_for_summary(const Study& study) {
  const Index draws = study.replications + study.limit_draws;
  require_memory(24 * static_cast<double>(draws), fmt::format("a cell of {} draws", draws),
                 "lower replications");
}

}  // namespace

RunResult run_study(const std::filesystem::path& study_file, const RunOptions& options,
                    const Execution& execution) {
  const Stopwatch clock;
  validate(options);
  RunOptions resolved = options;
  if (options.output.empty()) resolved.output = study_file.filename().replace_extension(".h5");
  const Ranks& ranks = *execution.ranks;
  ranks.share_node();

  Study study;
  const auto read = [&] { study = parse_study(read_text(study_file, ranks), ranks); };
  // Ranks read together, so one of them cannot stop alone.
  if (ranks.size() > 1) {
    read();
  } else if (!unless_stopped(options, clock, execution, read)) {
    return {resolved.output, RunStatus::stopped};
  }
  ranks.on_root([&] { require_room_for_summary(study); });

  Settings settings{study};
  const std::vector<Series> all = plan_study(study, settings);
  Job job(all.size());
  std::ranges::transform(all, job.begin(), &Series::task);
  const auto assemble = [&](ResultWriter& writer, const StoredJob::Reader& replications) {
    for (const Cell& cell : study.cells) {
      heartbeat();
      writer.add(summarize_cell(study, cell, settings.of(cell), replications));
    }
  };
  return run_job({job,
                  study.resolved,
                  fmt::format("{:016x}", study.fingerprint),
                  {{"kind", name_of(study.kind)},
                   {"seed", std::to_string(study.seed)},
                   {"study", study.resolved}},
                  [&](const std::string& saved) { return difference(saved, study); },
                  [&](const StoredDraws& stored, Index task) { return stored.read(all[task]); },
                  assemble},
                 resolved, clock, execution);
}

Summary forecast_study(const std::filesystem::path& study_file) {
  const Study study = parse_study(read_text(study_file, Ranks::single()), Ranks::single());
  return {{{"kind", name_of(study.kind)}}, forecast(study)};
}

Summary read_summary(const std::filesystem::path& result_file) {
  if (!exists(result_file)) {
    CheckpointStore store;
    store.scan(checkpoint_folder(result_file));
    if (Record progress = store.progress(); !progress.empty()) return {std::move(progress), {}};
  }
  return read_result(result_file);
}

}  // namespace pwinfer
