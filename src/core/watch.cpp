#include "core/watch.hpp"

#include <ctime>
#include <utility>

#include "core/memory.hpp"

namespace pwinfer {
namespace {

constexpr double seconds_between_looks = 0.05;

thread_local Watch* innermost = nullptr;

// Ends a thread of a loop. The loop's caller throws the real cause.
struct FollowerStopped : std::exception {};

double coarse_seconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

}  // namespace

Watch::Watch(std::function<void()> look)
    : outer_(std::exchange(innermost, this)),
      look_(std::move(look)),
      next_look_(coarse_seconds() + seconds_between_looks) {}

Watch::Watch(const Watch* leader) : outer_(std::exchange(innermost, this)), leader_(leader) {}

Watch::~Watch() { innermost = outer_; }

const Watch* Watch::current() { return innermost; }

void heartbeat() {
  Watch* watch = innermost;
  if (watch == nullptr) return;
  if (!watch->look_) {
    if (watch->leader_ != nullptr && watch->leader_->is_stopped_) throw FollowerStopped();
    return;
  }
  if (watch->cause_) std::rethrow_exception(watch->cause_);
  const double now = coarse_seconds();
  if (now < watch->next_look_) return;
  watch->next_look_ = now + seconds_between_looks;
  try {
    require_headroom(0);
    watch->look_();
  } catch (...) {
    watch->cause_ = std::current_exception();
    watch->is_stopped_ = true;
    throw;
  }
}

WatchedExecution::WatchedExecution(const Execution& given) : Execution(given) {
  if (Watch::current() != nullptr) return;
  progress = [this, &given](double fraction) { given.progress(fraction_ = fraction); };
  step = [this, &given](const std::string& name) {
    fraction_ = 0;
    given.step(name);
  };
  watch_.emplace([this] { progress(fraction_); });
}

}  // namespace pwinfer
