#pragma once

#include <deque>
#include <mutex>

#include "study/plan.hpp"

namespace pwinfer {

/// Every distinct series of a study, with the first cell that needs it and all its outputs.
struct Task {
  const Cell* cell;
  Series series;
};

std::vector<Task> plan_study(const Study& study);

/// Consecutive blocks of one task.
struct Claim {
  Index task = -1;
  Index first = 0;
  Index count = 0;
};

/// Hands out the missing blocks. Starting a task costs its set-up, so a rank stays with its task,
/// then takes a fresh one, and only then helps with the one that has the most left.
class Dispenser {
 public:
  Dispenser(const std::vector<Task>& tasks, const std::vector<Claim>& missing, int ranks);

  /// Up to `wanted` blocks of `task`, or up to `least` of another. None when all are out.
  Claim take(Index task, Index wanted, Index least);

  /// Hands out nothing more.
  void close();

  /// The share of the work that is out, by a rough model of each task's cost.
  [[nodiscard]] double fraction() const;

 private:
  struct Queue {
    std::deque<Claim> claims;
    Index blocks = 0;
    double block_cost = 0;
  };

  mutable std::mutex mutex_;
  std::vector<Queue> queues_;
  Index ranks_;
  Index next_fresh_ = 0;
  double total_ = 0;
  double out_ = 0;
  bool is_closed_ = false;
};

}  // namespace pwinfer
