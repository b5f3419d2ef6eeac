#pragma once

#include <filesystem>
#include <optional>

#include "pwinfer/execution.hpp"
#include "pwinfer/record.hpp"

namespace pwinfer {

struct Shard {
  Index index = 0;
  Index count = 1;
};

struct RunOptions {
  std::filesystem::path output;      ///< empty for the study's name, in the current folder
  bool force = false;                ///< whether to replace an existing result
  double checkpoint_every = 60;      ///< the most seconds of work that a kill can lose
  std::optional<double> time_limit;  ///< save and stop before this many seconds have passed
  std::optional<Shard> shard;        ///< do only this share, and write no result

  /// Asked often on every rank. Once it is true on any, all save their finished blocks and stop.
  std::function<bool()> should_stop = [] { return false; };
  /// Told on rank 0 of saved work that is reused or damaged, and of a stop.
  std::function<void(const std::string&)> note = [](const std::string& /*message*/) {};
};

enum class RunStatus { finished, already_finished, shard_finished, stopped };

struct RunResult {
  std::filesystem::path output;
  RunStatus status = RunStatus::finished;
  Summary summary;  ///< on rank 0; of the progress, unless there is a result
};

/// Runs a study file and writes its result to HDF5. The output appears whole or not at all.
/// Work is saved in the folder OUTPUT.checkpoints, and a later call resumes it on any ranks.
RunResult run_study(const std::filesystem::path& study_file, const RunOptions& options = {},
                    const Execution& execution = {});

/// A row for each cell, with its estimated `seconds` on one thread, `memory_mb` and `disk_mb`.
/// It times a few replications, and writes nothing.
Summary forecast_study(const std::filesystem::path& study_file);

/// Reads a result file's attributes and summary table. For an unfinished run there are no rows, and
/// the attributes are `replications_done` and `replications_total`.
Summary read_summary(const std::filesystem::path& result_file);

}  // namespace pwinfer
