#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <optional>

#include "pwinfer/execution.hpp"

namespace pwinfer {

/// While it lives, long work on this thread calls `look` some tens of times a second. If that
/// throws, the work stops on all its threads, and the exception reaches the caller.
class Watch {
 public:
  explicit Watch(std::function<void()> look);
  /// Makes this thread of a loop stop when the loop's caller does. `leader` may be null.
  explicit Watch(const Watch* leader);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  /// This thread's innermost one, or null.
  static const Watch* current();

 private:
  friend void heartbeat();

  Watch* outer_;
  const Watch* leader_ = nullptr;
  std::function<void()> look_;
  double next_look_ = 0;
  std::exception_ptr cause_;
  std::atomic<bool> is_stopped_ = false;
};

/// Marks a place where long work may stop. It costs a few nanoseconds.
void heartbeat();

/// The caller's execution, whose `progress` also hears the last fraction again during long steps.
/// Inside work that is already watched, that watch stays.
class WatchedExecution : public Execution {
 public:
  explicit WatchedExecution(const Execution& given);

 private:
  double fraction_ = 0;
  std::optional<Watch> watch_;
};

}  // namespace pwinfer
