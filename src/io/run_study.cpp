#include "core/require.hpp"
#include "core/stopwatch.hpp"
#include "io/checkpoint/store.hpp"
#include "io/result_file.hpp"
#include "io/study/file.hpp"
#include "pwinfer/study.hpp"
#include "study/forecast.hpp"
#include "study/probe.hpp"
#include "study/worker.hpp"

namespace pwinfer {
namespace {

void validate(const RunOptions& options) {
  require(options.checkpoint_every >= 0, "--checkpoint-every must not be negative");
  require(options.time_limit.value_or(1) > 0, "--time-limit must be positive");
  const Shard shard = options.shard.value_or(Shard{});
  require(shard.index >= 0 && shard.index < shard.count && shard.count <= 1'000'000,
          "--shard I/N needs 0 <= I < N <= 1000000, not {}/{}", shard.index, shard.count);
}

// One run of a study. Blocks reach the result only through the checkpoints, so a resumed run and
// an uninterrupted one are the same thing. The store and the result belong to rank 0.
class Run {
 public:
  Run(const std::filesystem::path& study_file, const RunOptions& options,
      const Execution& execution)
      : options_(options),
        execution_(execution),
        ranks_(*execution.ranks),
        study_(parse_study(read_text(study_file, ranks_), ranks_)),
        tasks_(plan_study(study_)),
        header_{build_signature(), study_.resolved},
        fingerprint_(fmt::format("{:016x}", study_.fingerprint)),
        result_{options.output.empty() ? study_file.filename().replace_extension(".h5")
                                       : options.output},
        folder_(checkpoint_folder(result_.output)),
        writer_(folder_, with_total(header_, tasks_)) {}

  RunResult run() {
    const std::string build = ranks_.broadcast(header_.build);
    ranks_.together([&] {
      require(
          build == header_.build,
          "the ranks draw different numbers: {} and {}; give an --instruction-set that all have",
          build, header_.build);
    });
    std::optional<RunStatus> status = decide([&] { return open(); });
    // More than one round is needed only when another run on this output moves the files.
    for (int round = 0; !status; ++round) {
      if (round == 8) {
        throw std::runtime_error(
            fmt::format("saved work keeps going missing from {}; all ranks must share that folder",
                        folder_.string()));
      }
      try {
        compute();
        status = decide([&] { return conclude(); });
      } catch (const std::exception&) {
        status = decide([&] { return finished_elsewhere(); });
        if (status) break;
        if (!is_assembling() || round >= 5) throw;
        // Computing the lost blocks here ends the dependence on the other run's files.
        ranks_.on_root([&] {
          store_.forget_vanished();
          missing_ = store_.missing(tasks_);
        });
      }
    }
    result_.status = *status;
    return std::move(result_);
  }

 private:
  static CheckpointHeader with_total(CheckpointHeader header, const std::vector<Task>& tasks) {
    for (const Task& task : tasks) header.replications += task.series.blocks.replications;
    return header;
  }

  // Rank 0's decision, on every rank.
  std::optional<RunStatus> decide(const std::function<std::optional<RunStatus>()>& choose) {
    std::string choice;
    ranks_.on_root([&] {
      if (const auto status = choose()) choice = std::to_string(static_cast<int>(*status));
    });
    choice = ranks_.broadcast(choice);
    return choice.empty() ? std::nullopt : std::optional(static_cast<RunStatus>(std::stoi(choice)));
  }

  [[nodiscard]] bool is_assembling() const {
    return !ranks_.broadcast(assembling_ ? "yes" : "").empty();
  }

  // Whether the output holds this study's result. Anything else there needs --force.
  bool has_result() {
    if (!exists(result_.output)) return false;
    try {
      result_.summary = read_summary(result_.output);
    } catch (const InputError&) {
      require(options_.force, "{} exists and is not a result; --force replaces it",
              result_.output.string());
      return false;
    }
    const Value* stored = find(result_.summary.attributes, "fingerprint");
    const bool is_same = stored != nullptr && *stored == Value(fingerprint_);
    require(is_same || options_.force,
            "{} holds the result of a different study or data; --force replaces it, and reuses the "
            "draws that they share",
            result_.output.string());
    return is_same;
  }

  std::optional<RunStatus> finished_elsewhere() {
    if (options_.force || !has_result()) return std::nullopt;
    remove_checkpoints(folder_);
    return RunStatus::finished;
  }

  void look() {
    for (const auto& path : store_.scan(folder_)) {
      options_.note(fmt::format("{} is damaged; its work will be done again", path.string()));
      std::error_code read_only;
      remove(path, read_only);
    }
    store_.check(header_, tasks_);
    missing_ = store_.missing(tasks_, options_.shard.value_or(Shard{}));
    result_.summary = {store_.progress(), {}};
  }

  std::optional<RunStatus> open() {
    const bool is_done = has_result();
    if (is_done && !options_.force) return RunStatus::already_finished;
    static_cast<void>(StagedFile(result_.output));
    look();
    if (!is_done && exists(result_.output)) reuse_result();
    writer_.save();
    look();
    const Record& progress = result_.summary.attributes;
    if (const Value* done = find(progress, "replications_done");
        done != nullptr && *done != Value(Index{0})) {
      options_.note(fmt::format("resuming with {} of {} replications done", std::get<Index>(*done),
                                std::get<Index>(*find(progress, "replications_total"))));
    }
    return std::nullopt;
  }

  // Saves the blocks that the result being replaced shares with this study.
  void reuse_result() {
    const StoredDraws stored(result_.output, header_.build);
    for (const Claim& claim : missing_) {
      const Series& series = tasks_[claim.task].series;
      const Matrix rows = stored.read(series);
      for (Index block = claim.first; block < claim.first + claim.count; ++block) {
        const Index first = block * series.blocks.size;
        const Index count = series.blocks.rows_of(block);
        // The last bits of a block can depend on its length.
        if (std::min(rows.rows() - first, series.blocks.size) == count)
          writer_.add(series.identity, block, rows.middleRows(first, count));
      }
    }
  }

  [[nodiscard]] bool should_stop(double next_step) const {
    const double limit = options_.time_limit.value_or(HUGE_VAL);
    return options_.should_stop() ||
           clock_.seconds() + 1.5 * next_step + std::min(0.1 * limit, 30.0) > limit;
  }

  void compute() {
    assembling_ = false;
    const double claim_seconds = std::min(0.1, options_.checkpoint_every / 2);
    Stopwatch since_save;
    bool stopped = false;
    const WorkerHooks hooks{
        [&](const Task& task, Index block, const Matrix& rows) {
          writer_.add(task.series.identity, block, rows);
        },
        [&](bool force) {
          if (!writer_.has_unsaved() ||
              (!force && since_save.seconds() + claim_seconds < options_.checkpoint_every))
            return;
          writer_.save();
          since_save = {};
        },
        [&](double next_step) { return stopped = should_stop(next_step); }, claim_seconds};
    work_through(study_, tasks_, missing_, hooks, execution_);
    stopped_ = ranks_.gather(Matrix::Constant(1, 1, stopped ? 1 : 0)).sum() > 0;
  }

  std::optional<RunStatus> conclude() {
    if (const auto status = finished_elsewhere()) return status;
    look();
    if (!missing_.empty()) return stopped_ ? std::optional(RunStatus::stopped) : std::nullopt;
    if (options_.shard) return RunStatus::shard_finished;

    assembling_ = true;
    ResultWriter writer(result_.output, folder_);
    std::optional<Setting> setting;
    for (const Cell& cell : study_.cells) {
      if (should_stop(0)) return RunStatus::stopped;
      writer.add(summarize_cell(study_, cell, setting_for(study_, cell, setting),
                                [&](const Series& series) { return store_.read(series); }));
    }
    if (const auto status = finished_elsewhere()) return status;
    result_.summary = writer.finish({{"kind", name_of(study_.kind)},
                                     {"seed", std::to_string(study_.seed)},
                                     {"study", study_.resolved},
                                     {"fingerprint", fingerprint_},
                                     {"build", header_.build}},
                                    ranks_, clock_.seconds());
    remove_checkpoints(folder_);
    return RunStatus::finished;
  }

  Stopwatch clock_;
  const RunOptions& options_;
  const Execution& execution_;
  const Ranks& ranks_;
  Study study_;
  std::vector<Task> tasks_;
  CheckpointHeader header_;
  std::string fingerprint_;
  RunResult result_;
  std::filesystem::path folder_;
  CheckpointWriter writer_;
  CheckpointStore store_;
  std::vector<Claim> missing_;
  bool stopped_ = false;
  bool assembling_ = false;
};

}  // namespace

RunResult run_study(const std::filesystem::path& study_file, const RunOptions& options,
                    const Execution& execution) {
  validate(options);
  return Run(study_file, options, execution).run();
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
