#include "io/table/records.hpp"

#include <csv.h>

#include <algorithm>

#include "core/require.hpp"

namespace pwinfer {
namespace {

std::string_view trimmed(std::string_view cell) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  for (std::size_t before = cell.size() + 1; cell.size() < before && !cell.empty();) {
    before = cell.size();
    if (is_blank(cell.front())) cell.remove_prefix(1);
    if (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
    if (cell.starts_with(no_break_space)) cell.remove_prefix(2);
    if (cell.ends_with(no_break_space)) cell.remove_suffix(2);
  }
  return cell;
}

// One record through libcsv, in strict mode.
class QuotedRecord {
 public:
  QuotedRecord(char separator, std::vector<std::string>& cells)
      : aligned_(separator == ' '), cells_(cells) {
    csv_init(&parser_, CSV_STRICT | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser_, separator);
    cells_.clear();
  }
  QuotedRecord(const QuotedRecord&) = delete;
  QuotedRecord& operator=(const QuotedRecord&) = delete;
  ~QuotedRecord() { csv_free(&parser_); }

  bool feed(std::string_view line) {
    std::string text = std::string(line) + '\n';
    if (aligned_) std::ranges::replace(text, '\t', ' ');
    return csv_parse(&parser_, text.data(), text.size(), on_cell, on_end, this) == text.size();
  }

  [[nodiscard]] bool complete() const { return complete_; }

 private:
  static void on_cell(void* text, std::size_t size, void* context) {
    auto& self = *static_cast<QuotedRecord*>(context);
    if (text != nullptr) {
      self.cells_.emplace_back(static_cast<const char*>(text), size);
    } else if (!self.aligned_) {
      self.cells_.emplace_back();
    }
  }
  static void on_end(int /*terminator*/, void* context) {
    static_cast<QuotedRecord*>(context)->complete_ = true;
  }

  csv_parser parser_{};
  bool aligned_;
  bool complete_ = false;
  std::vector<std::string>& cells_;
};

}  // namespace

RecordReader::RecordReader(const TextFile& file, char separator)
    : file_(file), separator_(separator), rest_(file.text) {}

std::string_view RecordReader::take_line() {
  if (to_line_feed_ == 0) to_line_feed_ = std::min(rest_.find('\n'), rest_.size());
  const std::string_view line =
      rest_.substr(0, std::min(rest_.substr(0, to_line_feed_).find('\r'), to_line_feed_));
  const std::size_t taken =
      std::min(line.size() + (rest_.substr(line.size()).starts_with("\r\n") ? 2 : 1), rest_.size());
  rest_.remove_prefix(taken);
  to_line_feed_ -= std::min(taken, to_line_feed_);
  ++line_;
  return line;
}

// A line with no quote needs no parser, and large numeric files are read several times faster.
void RecordReader::split_plain(std::string_view line) {
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t found =
        separator_ == ' ' ? line.find_first_of(" \t", start) : line.find(separator_, start);
    const std::size_t end = std::min(found, line.size());
    if (end > start || separator_ != ' ')
      cells_.push_back(trimmed(line.substr(start, end - start)));
    start = end + 1;
  }
}

void RecordReader::split_quoted(std::string_view line) {
  QuotedRecord record(separator_, unquoted_);
  for (;; line = take_line()) {
    if (!record.feed(line)) {
      require(line_ == record_line_, "{}, line {}: a quote is not closed", file_.name,
              record_line_);
      refuse(
          "{}, line {}: a quote is out of place; quote the whole cell and double the quotes in it",
          file_.name, line_);
    }
    if (record.complete()) break;
    require(!rest_.empty(), "{}, line {}: a quote is never closed", file_.name, record_line_);
  }
  for (const std::string& cell : unquoted_) cells_.push_back(trimmed(cell));
}

bool RecordReader::next() {
  while (!rest_.empty()) {
    const std::string_view line = take_line();
    record_line_ = line_;
    cells_.clear();
    if (line.find('"') == std::string_view::npos) {
      split_plain(line);
    } else {
      split_quoted(line);
    }
    if (!std::ranges::all_of(cells_, &std::string_view::empty)) return true;
  }
  return false;
}

}  // namespace pwinfer
