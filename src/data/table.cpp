#include "pwinfer/table.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/require.hpp"
#include "core/text.hpp"
#include "data/cell.hpp"

namespace pwinfer {

void Table::add_numbers(std::string column, std::span<const double> numbers) {
  if (lines.empty()) {
    lines.resize(numbers.size());
    std::iota(lines.begin(), lines.end(), 1);
  }
  require(std::ssize(numbers) == rows(), "{} has {} rows, but {} has {} values", name, rows(),
          printable(column), numbers.size());
  columns.push_back({std::move(column), numbers});
  columns.back().number_count =
      std::ranges::count_if(numbers, [](double x) { return !std::isnan(x); });
}

void Table::add_labels(std::string column, std::span<const double> indices,
                       std::vector<std::string> labels) {
  std::vector<ParsedCell> cells{{Notation::missing, NAN}};
  for (const std::string& label : labels) cells.push_back(parse_cell(label, Decimal::point));
  Matrix& numbers = *storage.emplace_back(std::make_shared<Matrix>(indices.size(), 1));
  std::vector<std::uint32_t> codes(indices.size());
  for (Index i = 0; i < numbers.size(); ++i) {
    const auto code = static_cast<std::uint32_t>(indices[i] + 1);
    numbers(i) = cells.at(code).value;
    codes[i] = cells[code].notation == Notation::word ? code : 0;
  }
  add_numbers(std::move(column), {numbers.data(), indices.size()});
  Column& added = columns.back();
  added.word_count = std::ranges::count_if(codes, std::identity());
  added.codes = std::move(codes);
  added.words = std::move(labels);
}

Table Table::part(std::span<const std::string> wanted, std::span<const Index> kept) const {
  Table copy{name};
  for (const Index row : kept) copy.lines.push_back(lines[row]);
  for (const std::string& title : wanted) {
    const Column& whole = at(title);
    if (copy.find(whole.name) != nullptr) continue;
    Matrix& numbers = *copy.storage.emplace_back(std::make_shared<Matrix>(kept.size(), 1));
    for (Index i = 0; i < numbers.size(); ++i) numbers(i) = whole.numbers[kept[i]];
    copy.add_numbers(whole.name, {numbers.data(), kept.size()});
    Column& column = copy.columns.back();
    column.words = whole.words;
    column.doubt = whole.doubt;
    if (whole.codes.empty()) continue;
    for (const Index row : kept) column.codes.push_back(whole.codes[row]);
    column.word_count = std::ranges::count_if(column.codes, std::identity());
  }
  return copy;
}

const Column* Table::find(std::string_view column) const {
  for (const bool exactly : {true, false}) {
    const Column* found = nullptr;
    for (const Column& candidate : columns) {
      if (exactly ? candidate.name != column : folded(candidate.name) != folded(column)) continue;
      require(found == nullptr, "{} has two columns named '{}'", name, printable(column));
      found = &candidate;
    }
    if (found != nullptr) return found;
  }
  return nullptr;
}

const Column& Table::at(std::string_view column) const {
  if (const Column* found = find(column)) return *found;
  std::vector<std::string> all;
  for (const Column& other : columns) all.push_back(printable(other.name));
  refuse("{} has no column '{}'; its columns are {}", name, printable(column), listed(all));
}

double Table::number(const Column& column, Index row) const {
  require(column.doubt.empty(), "{}", column.doubt);
  const double value = column.numbers[row];
  if (std::abs(value) <= limits::coordinate) return value;
  if (const std::string* word = column.word(row)) {
    refuse("{}, line {}: '{}' in column {} is not a number", name, lines[row], printable(*word),
           printable(column.name));
  }
  if (std::isnan(value)) return value;
  refuse("{}, line {}: column {} has a value that is infinite or larger than {}", name, lines[row],
         printable(column.name), limits::coordinate);
}

}  // namespace pwinfer
