#include "services/run_job.hpp"

#include "core/instruction_set.hpp"
#include "core/require.hpp"
#include "core/signature.hpp"
#include "core/watch.hpp"
#include "io/checkpoint/store.hpp"
#include "parallel/scheduler.hpp"

namespace pwinfer {
namespace {

constexpr const char* stopping = "stopping, and saving the finished work";

bool should_stop(const RunOptions& options, const Stopwatch& clock) {
  const double limit = options.time_limit.value_or(HUGE_VAL);
  const double time_to_save = std::min(0.1 * limit, 30.0);
  return options.should_stop() || clock.seconds() + time_to_save > limit;
}

// Blocks reach the result only through the checkpoints, so a resumed run and an uninterrupted one
// are the same thing. The store and the result belong to rank 0.
class Run {
 public:
  Run(const StoredJob& job, const RunOptions& options, const Stopwatch& clock,
      const Execution& execution)
      : job_(job),
        options_(options),
        clock_(clock),
        execution_(execution),
        ranks_(*execution.ranks),
        folder_(checkpoint_folder(options.output)),
        instruction_set_(ranks_, saved_instruction_set()),
        header_{build_signature(), job.description, replications()},
        writer_(folder_, header_),
        result_{options.output} {}

  RunResult run() {
    const std::string build = ranks_.broadcast(header_.build);
    ranks_.together([&] {
      require(build == header_.build, "the ranks draw different numbers: {} and {}", build,
              header_.build);
    });
    Outcome outcome = on_root([&] { return open(); });
    try {
      if (!outcome) require_one_folder();
      // A second round is needed only if another run on this output took saved work away.
      while (!outcome) {
        const bool is_stopped = !compute();
        outcome = on_root([&] { return conclude(is_stopped); });
      }
    } catch (const std::exception&) {
      // A run that finishes first removes the folder under this one.
      outcome = on_root([&] { return finished_elsewhere(); });
      if (!outcome) throw;
    }
    result_.status = *outcome;
    return std::move(result_);
  }

 private:
  using Outcome = std::optional<RunStatus>;  // empty while there is work to do

  // Rank 0's outcome, on every rank.
  Outcome on_root(const std::function<Outcome()>& step) {
    double code = -1;
    ranks_.on_root([&] {
      if (const Outcome outcome = step()) code = static_cast<int>(*outcome);
    });
    code = ranks_.gather(Matrix::Constant(1, 1, code))(0);
    return code < 0 ? Outcome() : static_cast<RunStatus>(code);
  }

  [[nodiscard]] Index replications() const {
    Index total = 0;
    for (const Task& task : job_.tasks) total += task.blocks.replications;
    return total;
  }

  std::string saved_instruction_set() {
    ranks_.on_root([&] { store_.scan(folder_); });
    return instruction_set_of(store_.build());
  }

  void require_one_folder() const {
    ranks_.together([&] {
      require(exists(folder_), "rank {} cannot see {}; all ranks must share that folder",
              ranks_.rank(), folder_.string());
    });
  }

  // Whether the output holds this job's result. Anything else there needs --force.
  bool has_result() {
    if (!exists(result_.output)) return false;
    try {
      result_.summary = read_result(result_.output);
    } catch (const InputError&) {
      require(options_.force, "{} exists and is not a result; --force replaces it",
              result_.output.string());
      return false;
    }
    const Value* stored = find(result_.summary.attributes, "fingerprint");
    const bool is_same = stored != nullptr && *stored == Value(job_.fingerprint);
    require(is_same || options_.force,
            "{} holds the result of a different study or data; --force replaces it, and reuses the "
            "draws that they share",
            result_.output.string());
    return is_same;
  }

  Outcome finished_elsewhere() {
    if (options_.force || !has_result()) return {};
    remove_checkpoints(folder_);
    return RunStatus::finished;
  }

  void find_missing() {
    for (const auto& path : store_.scan(folder_)) {
      options_.note(fmt::format("{} is damaged; its work will be done again", path.string()));
      std::error_code read_only;
      remove(path, read_only);
    }
    store_.check(header_.build, job_.tasks, job_.difference);
    missing_ = store_.missing(job_.tasks, options_.shard.value_or(Shard{}));
    result_.summary = {store_.progress(), {}};
  }

  Outcome open() {
    const bool is_done = has_result();
    if (is_done && !options_.force) return RunStatus::already_finished;
    static_cast<void>(StagedFile(result_.output));
    find_missing();
    if (!is_done && exists(result_.output)) reuse_result();
    writer_.save();
    find_missing();
    const Record& progress = result_.summary.attributes;
    if (const Value* done = find(progress, "replications_done");
        done != nullptr && *done != Value(Index{0})) {
      options_.note(fmt::format("resuming with {} of {} replications done", std::get<Index>(*done),
                                std::get<Index>(*find(progress, "replications_total"))));
    }
    return {};
  }

  // Saves the blocks that the result being replaced shares with this job.
  void reuse_result() {
    const StoredDraws stored(result_.output, header_.build);
    for (const Claim& claim : missing_) {
      const Task& task = job_.tasks[claim.task];
      const Matrix rows = job_.reuse(stored, claim.task);
      for (Index block = claim.first; block < claim.first + claim.count; ++block) {
        const Index first = block * task.blocks.size;
        const Index count = task.blocks.rows_of(block);
        // The last bits of a block can depend on its length.
        if (std::min(rows.rows() - first, task.blocks.size) == count)
          writer_.add(task.identity, block, rows.middleRows(first, count));
      }
    }
  }

  bool compute() {
    const double claim_seconds = std::min(0.1, options_.checkpoint_every / 2);
    Stopwatch since_save;
    const WorkerHooks hooks{
        [&](const Task& task, Index block, const Matrix& rows) {
          writer_.add(task.identity, block, rows);
        },
        [&](bool force) {
          if (!writer_.has_unsaved() ||
              (!force && since_save.seconds() + claim_seconds < options_.checkpoint_every))
            return;
          writer_.save();
          since_save = {};
        },
        [&] { return should_stop(options_, clock_); },
        [&] {
          if (ranks_.rank() == 0 && should_stop(options_, clock_)) options_.note(stopping);
        },
        claim_seconds};
    return work_through(job_.tasks, missing_, hooks, execution_);
  }

  Outcome conclude(bool is_stopped) {
    if (const Outcome outcome = finished_elsewhere()) return outcome;
    find_missing();
    if (!missing_.empty()) return is_stopped ? RunStatus::stopped : Outcome();
    if (options_.shard) return RunStatus::shard_finished;
    if (is_stopped) return RunStatus::stopped;

    ResultWriter writer(result_.output, folder_);
    const auto read = [&](const Task& task) { return store_.read(task); };
    execution_.step("writing the result");
    try {
      if (!unless_stopped(options_, clock_, execution_, [&] { job_.assemble(writer, read); }))
        return RunStatus::stopped;
    } catch (const LostCheckpoints&) {
      return {};
    }
    if (const Outcome outcome = finished_elsewhere()) return outcome;
    Record attributes = job_.attributes;
    attributes.insert(attributes.end(),
                      {{"fingerprint", job_.fingerprint}, {"build", header_.build}});
    result_.summary = writer.finish(attributes, ranks_, clock_.seconds());
    remove_checkpoints(folder_);
    return RunStatus::finished;
  }

  const StoredJob& job_;
  const RunOptions& options_;
  const Stopwatch& clock_;
  const Execution& execution_;
  const Ranks& ranks_;
  std::filesystem::path folder_;
  CheckpointStore store_;
  CommonInstructionSet instruction_set_;
  CheckpointHeader header_;
  CheckpointWriter writer_;
  RunResult result_;
  std::vector<Claim> missing_;
};

}  // namespace

void validate(const RunOptions& options) {
  require(options.checkpoint_every >= 0, "--checkpoint-every must not be negative");
  require(options.time_limit.value_or(1) > 0, "--time-limit must be positive");
  const Shard shard = options.shard.value_or(Shard{});
  require(shard.index >= 0 && shard.index < shard.count && shard.count <= 1'000'000,
          "--shard I/N needs 0 <= I < N <= 1000000, not {}/{}", shard.index, shard.count);
}

RunResult run_job(const StoredJob& job, const RunOptions& options, const Stopwatch& clock,
                  const Execution& execution) {
  return Run(job, options, clock, execution).run();
}

bool unless_stopped(const RunOptions& options, const Stopwatch& clock, const Execution& execution,
                    const std::function<void()>& work) {
  struct Stop : std::exception {};
  try {
    const Watch watch([&] {
      if (should_stop(options, clock)) throw Stop();
      execution.progress(0);
    });
    work();
    return true;
  } catch (const Stop&) {
    options.note(stopping);
    return false;
  }
}

}  // namespace pwinfer
