#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "core/job.hpp"

namespace pwinfer {

/// Hands out the missing blocks of a job, and learns how long they take.
///
/// One claim of each family comes first, so that the time remaining is soon known. Starting a task
/// costs its set-up, so a rank then stays with its task, takes a fresh one, and only then helps
/// with the one that has the most left.
class Dispenser {
 public:
  Dispenser(const Job& job, const std::vector<Claim>& missing, int ranks);

  /// Up to `wanted` blocks of the `last` task, or up to `least` of another. None when all are out.
  Claim take(Index last, Index wanted, Index least);

  /// Notes that blocks are done, and the seconds of their set-up and their computing.
  void finish(Index task, Index blocks, double set_up, double computing);

  /// Hands out nothing more.
  void close();
  [[nodiscard]] bool is_closed() const;

  /// Whether some rank is still at work.
  [[nodiscard]] bool is_busy() const;

  /// The share of the time that is spent. It is 0 until every family has been timed.
  [[nodiscard]] double fraction() const;

 private:
  // What some steps took, and how many are left, in units of cost.
  struct Pace {
    double seconds = 0;
    double done = 0;
    double left = 0;

    void add(double cost, double taken);
    [[nodiscard]] double seconds_left() const { return left > 0 ? left * seconds / done : 0; }
  };
  struct Family {
    Pace set_up;
    Pace computing;
  };
  struct Queue {
    std::deque<Claim> claims;
    Index blocks = 0;
    double block_cost = 0;
    Family* family = nullptr;
    bool is_started = false;
  };

  Index choose(Index task);

  mutable std::mutex mutex_;
  std::vector<Queue> queues_;
  std::map<std::uint64_t, Family> families_;
  std::deque<Index> trials_;  // the first task of each family
  Index ranks_;
  Index next_fresh_ = 0;
  Index blocks_out_ = 0;
  bool is_closed_ = false;
};

}  // namespace pwinfer
