#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "pwinfer/report.hpp"

namespace pwinfer {
namespace {

std::string clock_time(double seconds) {
  const auto whole = std::lround(std::min(seconds, 1e9));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

ProgressBar::ProgressBar(std::FILE* out)
    : out_(out), terminal_(isatty(fileno(out)) != 0), next_update_(terminal_ ? 0.3 : 1) {}

ProgressBar::~ProgressBar() {
  if (terminal_ && shown_) static_cast<void>(std::fputs("\r\033[K", out_));
}

// The time of earlier steps says nothing of a new one's pace.
void ProgressBar::follow(Execution& execution) {
  execution.progress = [this](double fraction) { update(fraction); };
  execution.step = [this](const std::string& name) {
    step_ = name;
    start_ = seconds();
    fraction_ = 0;
  };
}

double ProgressBar::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - origin_).count();
}

void ProgressBar::update(double fraction) {
  const double elapsed = seconds();
  fraction = std::min(fraction, 1.0);
  if (std::exchange(fraction_, fraction) != fraction) end_ = start_ + (elapsed - start_) / fraction;
  if (elapsed < next_update_) return;
  // Lines in a log come ever more slowly, up to one in nine seconds.
  next_update_ = elapsed + (terminal_ ? 0.1 : std::clamp(elapsed / 2, 2.0, 9.0));
  shown_ = true;
  const std::string status =
      fraction > 0 && elapsed < end_
          ? fmt::format("{:3.0f}% done, {} elapsed, {} remaining", std::floor(100 * fraction),
                        clock_time(elapsed), clock_time(end_ - elapsed))
          : fmt::format("{}, {} elapsed", step_, clock_time(elapsed));
  if (terminal_) {
    constexpr int width = 28;
    fmt::print(out_, "\r[{:<{}}] {}\033[K", std::string(static_cast<int>(width * fraction), '#'),
               width, status);
  } else {
    fmt::print(out_, "{}\n", status);
  }
}

}  // namespace pwinfer
