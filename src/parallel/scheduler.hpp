#pragma once

#include "core/job.hpp"

namespace pwinfer {

/// What a rank does beside computing. All are called on the calling thread.
struct WorkerHooks {
  std::function<void(const Task&, Index block, const Matrix& rows)> keep;
  /// Saves what was kept, if `force` is set or it is time to.
  std::function<void(bool force)> save;
  std::function<bool()> should_stop;
  std::function<void()> stopping;
  double claim_seconds = 0.1;
};

/// Computes the blocks that rank 0 lists as missing, on all ranks. A stop or an error on any rank
/// ends the work on all, even inside a block, and each saves the blocks that it has finished.
/// Returns false after a stop.
bool work_through(const Job& job, const std::vector<Claim>& missing, const WorkerHooks& hooks,
                  const Execution& execution);

}  // namespace pwinfer
