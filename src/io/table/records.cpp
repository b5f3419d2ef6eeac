#include "io/table/records.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/require.hpp"

namespace pwinfer {
namespace {

std::string_view without_blanks(std::string_view cell) {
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

inline std::string_view trimmed(std::string_view cell) {
  const auto is_visible = [](char c) { return static_cast<signed char>(c) > ' '; };
  return !cell.empty() && is_visible(cell.front()) && is_visible(cell.back())
             ? cell
             : without_blanks(cell);
}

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

// Cells are short, and a call of memchr would take longer than looking at eight bytes at once.
inline std::size_t RecordReader::cell_end(std::string_view line) const {
  if (separator_ == ' ') return std::min(line.find_first_of(" \t"), line.size());
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::size_t end = 0;
  for (std::uint64_t bytes = 0;
       std::endian::native == std::endian::little && end + 8 <= line.size(); end += 8) {
    std::memcpy(&bytes, &line[end], 8);
    bytes ^= ones * separator_;
    if (const std::uint64_t zeros = (bytes - ones) & ~bytes & ones << 7U)
      return end + std::countr_zero(zeros) / 8;
  }
  while (end < line.size() && line[end] != separator_) ++end;
  return end;
}

// Takes a cell as RFC 4180 quotes it, from its opening quote. It may run over several lines.
std::string_view RecordReader::take_quoted(std::string_view& line) {
  std::string& cell = unquoted_.emplace_back();
  for (line.remove_prefix(1);;) {
    const std::size_t quote = line.find('"');
    cell += line.substr(0, quote);
    if (quote == std::string_view::npos) {
      require(!rest_.empty(), "{}, line {}: a quote is never closed", file_.name, record_line_);
      cell += '\n';
      line = take_line();
      continue;
    }
    line.remove_prefix(quote + 1);
    if (!line.starts_with('"')) return trimmed(cell);
    cell += '"';
    line.remove_prefix(1);
  }
}

void RecordReader::split(std::string_view line) {
  const bool has_quotes = line.find('"') != std::string_view::npos;
  for (;;) {
    std::size_t end = cell_end(line);
    const std::string_view cell = trimmed(line.substr(0, end));
    if (has_quotes && cell.starts_with('"')) {
      line.remove_prefix(line.find('"'));
      cells_.push_back(take_quoted(line));
      end = cell_end(line);
      require(trimmed(line.substr(0, end)).empty(),
              "{}, line {}: a quote is not closed, or has text after it", file_.name, record_line_);
    } else if (end > 0 || separator_ != ' ') {
      cells_.push_back(cell);
    }
    if (end == line.size()) return;
    line.remove_prefix(end + 1);
  }
}

bool RecordReader::next() {
  while (!rest_.empty()) {
    record_line_ = line_ + 1;
    cells_.clear();
    unquoted_.clear();
    split(take_line());
    if (!std::ranges::all_of(cells_, &std::string_view::empty)) return true;
  }
  return false;
}

}  // namespace pwinfer
