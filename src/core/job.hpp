#pragma once

#include <string>
#include <vector>

#include "core/loops.hpp"

namespace pwinfer {

/// A run of replications whose numbers depend on its identity alone.
struct Task {
  std::uint64_t identity = 0;
  Blocks blocks;
  /// Within a family the time of a replication is about proportional to `cost`.
  std::uint64_t family = 0;
  double cost = 1;
  std::string name;  ///< for messages
  /// Does the set-up. The function that it returns is good until another task starts.
  std::function<BlockFunction()> start;
};

/// Any work that the scheduler can share out, and checkpoints can save.
using Job = std::vector<Task>;

/// Consecutive blocks of one task.
struct Claim {
  Index task = -1;
  Index first = 0;
  Index count = 0;
};

}  // namespace pwinfer
