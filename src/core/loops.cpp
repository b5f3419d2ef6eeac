#include "core/loops.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>

#include "core/require.hpp"
#include "core/stopwatch.hpp"
#include "core/watch.hpp"

namespace pwinfer {
namespace {

// A child of a process that has libgomp's threads waits for them for ever. So they end before a
// fork, and both sides start new ones when they need them.
const int ends_threads_before_fork =
    pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);

class SharedLoop {
 public:
  SharedLoop(Index count, const std::function<void(Index)>& body) : body_(body), end_(count) {}

  void lead() {
    take_turns();
    // Only this thread can look out for a stop, so it cannot wait at the barrier.
    for (const Stopwatch waiting; busy_ > 0;) {
      attempt(end_, heartbeat);
      std::this_thread::yield();
      if (waiting.seconds() > 0.05) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  void follow(const Watch* leader) {
    const Watch watch(leader);
    ++busy_;
    take_turns();
    --busy_;
  }

  void rethrow() const {
    heartbeat();
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void take_turns() {
    for (Index i = next_++; i < end_; i = next_++) {
      attempt(i, [&] {
        heartbeat();
        body_(i);
      });
    }
  }

  template <class Work>
  void attempt(Index i, Work work) {
    try {
      work();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (i >= end_) return;
      end_ = i;
      error_ = std::current_exception();
    }
  }

  const std::function<void(Index)>& body_;
  std::atomic<Index> end_;  // the count, or the lowest index that failed
  std::atomic<Index> next_ = 0;
  std::atomic<int> busy_ = 0;
  std::mutex mutex_;
  std::exception_ptr error_;
};

}  // namespace

void parallel_for(Index count, const std::function<void(Index)>& body) {
  if (count <= 1 || omp_in_parallel() != 0 || threads() == 1) {
    for (Index i = 0; i < count; ++i) {
      heartbeat();
      body(i);
    }
    return;
  }
  SharedLoop loop(count, body);
  const Watch* watch = Watch::current();
#pragma omp parallel
  {
    // A short loop always gets the same threads, so that only they keep its buffers.
    const int thread = omp_get_thread_num();
    if (thread < count) thread == 0 ? loop.lead() : loop.follow(watch);
  }
  loop.rethrow();
}

Vector solve_each(Index count, const std::function<double(Index)>& solve) {
  Vector results(count);
  parallel_for(count, [&](Index b) {
    try {
      results[b] = solve(b);
    } catch (SolverError& error) {
      error.column = b;
      throw;
    }
  });
  return results;
}

Index batch_size(Index points) {
  constexpr Index batch_entries = Index{1} << 23;
  return points <= 256 ? 128
                       : std::clamp<Index>(batch_entries / points, 4, points <= 8192 ? 64 : 32);
}

Blocks blocks_for(Index replications, Index points, Index outputs) {
  return {replications, points <= 256 ? 128 : 64, outputs, points <= 1 << 14};
}

Matrix compute_block(const Blocks& blocks, Index block, const BlockFunction& compute) {
  const Index first = block * blocks.size;
  try {
    return compute(first, blocks.rows_of(block));
  } catch (const SolverError& error) {
    throw SolverError(error.column >= 0
                          ? fmt::format("replication {}: {}", first + error.column, error.what())
                          : fmt::format("replications {} to {}: {}", first,
                                        first + blocks.rows_of(block) - 1, error.what()));
  }
}

}  // namespace pwinfer
