#pragma once

#include <string>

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

  /// The time of earlier steps says nothing of this one's pace.
  void start(const std::string& step);
  void update(double fraction);

 private:
  bool terminal_;
  bool shown_ = false;
  Stopwatch clock_;
  double next_update_;
  std::string step_ = "working";
  double start_ = 0;
  double fraction_ = 0;
  double end_ = 0;  // as foreseen when the fraction last changed
};

}  // namespace pwinfer
