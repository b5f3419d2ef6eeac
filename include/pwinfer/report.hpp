#pragma once

#include <chrono>

#include "pwinfer/description.hpp"
#include "pwinfer/execution.hpp"
#include "pwinfer/record.hpp"

namespace pwinfer {

/// The report of a distance or a comparison.
std::string to_text(const Description& result);
/// Doubles keep full precision, infinity becomes null, and bytes that are not UTF-8 are replaced.
std::string to_json(const Description& result);

/// A row for each pair or subset, or else for each column. An entry with no value is empty text.
Summary table_of(const Description& result);

/// An aligned table, under a line with the parameters that all cells share.
std::string to_text(const Summary& summary);
std::string to_csv(const Summary& summary);
std::string to_json(const Summary& summary);
/// The table of a forecast, with its totals.
std::string forecast_text(const Summary& forecast);

/// Progress with the time remaining: a bar on a terminal, and plain lines elsewhere. Quick work
/// shows nothing.
class ProgressBar {
 public:
  explicit ProgressBar(std::FILE* out);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// Shows that execution's progress.
  void follow(Execution& execution);

 private:
  [[nodiscard]] double seconds() const;
  void update(double fraction);

  std::FILE* out_;
  bool terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
  double next_update_;
  std::string step_ = "working";
  double start_ = 0;  // of the step
  double fraction_ = 0;
  double end_ = 0;  // as foreseen when the fraction last changed
};

}  // namespace pwinfer
