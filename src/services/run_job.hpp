#pragma once

#include "core/job.hpp"
#include "core/stopwatch.hpp"
#include "io/result_file.hpp"
#include "pwinfer/study.hpp"

namespace pwinfer {

/// A job whose work is saved as it goes, and whose result is a file.
struct StoredJob {
  const Job& tasks;
  std::string description;  ///< stored with the work
  std::string fingerprint;  ///< of the description and the data
  Record attributes;        ///< of the result

  /// What the work with another description is for, as in "a different study, with `p = 1`".
  std::function<std::string(const std::string& description)> difference;
  /// The first replications of a task, from the result that is being replaced.
  std::function<Matrix(const StoredDraws&, Index task)> reuse;
  /// Adds the cells, given a way to read all the replications of a task.
  using Reader = std::function<Matrix(const Task&)>;
  std::function<void(ResultWriter&, const Reader&)> assemble;
};

void validate(const RunOptions& options);

/// Computes what the checkpoints of `options.output` lack, and writes the result. The time limit
/// counts from the start of `clock`.
RunResult run_job(const StoredJob& job, const RunOptions& options, const Stopwatch& clock,
                  const Execution& execution);

/// Does `work`, unless the options ask for a stop before it ends. Returns whether it ended.
bool unless_stopped(const RunOptions& options, const Stopwatch& clock, const Execution& execution,
                    const std::function<void()>& work);

}  // namespace pwinfer
