#pragma once

#include "study/schedule.hpp"

namespace pwinfer {

/// What a rank does with the blocks that it computes.
struct WorkerHooks {
  std::function<void(const Task&, Index block, const Matrix& rows)> keep;
  /// Saves what was kept, if `force` is set or it is time to.
  std::function<void(bool force)> save;
  /// Whether to stop, given the seconds that the next claim may take.
  std::function<bool(double)> should_stop;
  double claim_seconds = 0.1;
};

/// Computes the blocks that rank 0 lists as missing, on all ranks. A stop or an error on any rank
/// ends the work on all, after each has saved what it has.
void work_through(const Study& study, const std::vector<Task>& tasks,
                  const std::vector<Claim>& missing, const WorkerHooks& hooks,
                  const Execution& execution);

/// The setting for that cell: the one in `current` if it serves, or else a new one.
Setting& setting_for(const Study& study, const Cell& cell, std::optional<Setting>& current);

}  // namespace pwinfer
