#pragma once

#include <deque>
#include <span>
#include <vector>

#include "io/text.hpp"

namespace pwinfer {

/// Splits delimited text into records, and skips the empty ones. The separator ' ' stands for any
/// run of spaces and tabs.
class RecordReader {
 public:
  RecordReader(const TextFile& file, char separator);

  /// Moves to the next record. Returns false at the end, and throws on a misplaced quote.
  bool next();

  /// The record's cells, until the next call.
  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
  /// The line on which the record starts, from 1.
  [[nodiscard]] Index line() const { return record_line_; }

 private:
  std::string_view take_line();
  [[nodiscard]] std::size_t cell_end(std::string_view line) const;
  std::string_view take_quoted(std::string_view& line);
  void split(std::string_view line);

  const TextFile& file_;
  char separator_;
  std::string_view rest_;
  std::size_t to_line_feed_ = 0;
  Index line_ = 0;
  Index record_line_ = 0;
  std::deque<std::string> unquoted_;
  std::vector<std::string_view> cells_;
};

}  // namespace pwinfer
