#include "report/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace pwinfer {
namespace {

std::string clock_time(double seconds) {
  const auto whole = std::lround(std::min(seconds, 1e9));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

ProgressBar::ProgressBar()
    : terminal_(isatty(STDERR_FILENO) != 0), next_update_(terminal_ ? 0.3 : 1) {}

ProgressBar::~ProgressBar() {
  if (terminal_ && shown_) static_cast<void>(std::fputs("\r\033[K", stderr));
}

void ProgressBar::update(double fraction) {
  const double elapsed = clock_.seconds();
  if (elapsed < next_update_ || fraction <= 0) return;
  // Lines in a log come ever more slowly, up to one a minute.
  next_update_ = elapsed + (terminal_ ? 0.1 : std::clamp(elapsed / 2, 2.0, 60.0));
  shown_ = true;
  fraction = std::min(fraction, 1.0);
  const std::string status =
      fmt::format("{:3.0f}% done, {} elapsed, {} remaining", std::floor(100 * fraction),
                  clock_time(elapsed), clock_time(elapsed * (1 / fraction - 1)));
  if (terminal_) {
    constexpr int width = 28;
    fmt::print(stderr, "\r[{:<{}}] {}\033[K", std::string(static_cast<int>(width * fraction), '#'),
               width, status);
  } else {
    fmt::print(stderr, "{}\n", status);
  }
}

}  // namespace pwinfer
