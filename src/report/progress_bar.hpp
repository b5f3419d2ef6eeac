#pragma once

#include "core/stopwatch.hpp"

namespace pwinfer {

/// Progress with the time remaining, on standard error: a bar on a terminal, and plain lines
/// elsewhere. Quick work shows nothing.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(double fraction);

 private:
  bool terminal_;
  bool shown_ = false;
  Stopwatch clock_;
  double next_update_;
};

}  // namespace pwinfer
