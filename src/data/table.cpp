#include "pwinfer/table.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <unordered_map>

#include "core/require.hpp"
#include "core/sort.hpp"
#include "core/text.hpp"
#include "data/column_builder.hpp"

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
                       const std::vector<std::string>& labels) {
  Matrix& numbers =
      *storage.emplace_back(std::make_shared<Matrix>(Matrix::Zero(std::ssize(indices), 1)));
  add_numbers(std::move(column), {numbers.data(), indices.size()});
  std::vector<ColumnBuilder> builder;
  builder.emplace_back(name, columns.back().name, column_of(numbers, 0), true);
  for (Index i = 0; i < rows(); ++i) {
    builder[0].add(
        indices[i] < 0 ? "" : std::string_view(labels.at(static_cast<std::size_t>(indices[i]))),
        Decimal::automatic, lines[i]);
  }
  columns.back() = std::move(finish_columns(builder, ',')[0]);
}

void Table::add_part(const Column& whole, std::span<const Index> kept) {
  Matrix& numbers = *storage.emplace_back(std::make_shared<Matrix>(kept.size(), 1));
  Column& column = columns.emplace_back(Column{.name = whole.name,
                                               .numbers = {numbers.data(), kept.size()},
                                               .type = whole.type,
                                               .sign = whole.sign,
                                               .doubt = whole.doubt});
  std::unordered_map<std::uint32_t, std::uint32_t> new_codes{{0, 0}};
  for (Index i = 0; i < numbers.size(); ++i) {
    numbers(i) = whole.numbers[kept[i]];
    if (!whole.codes.empty()) {
      const std::uint32_t code = whole.codes[kept[i]];
      const auto [known, is_new] = new_codes.try_emplace(code, new_codes.size());
      if (is_new) column.spellings.push_back(whole.spellings[code - 1]);
      if (is_new) column.is_word.push_back(whole.is_word[code - 1]);
      column.codes.push_back(known->second);
    }
    column.number_count += static_cast<Index>(!std::isnan(numbers(i)));
    column.word_count += static_cast<Index>(column.word(i) != nullptr);
  }
}

const Column* Table::find(std::string_view column) const {
  for (const bool exactly : {true, false}) {
    const Column* found = nullptr;
    const std::string wanted = exactly ? std::string(column) : folded(column);
    for (const Column& candidate : columns) {
      if (exactly ? candidate.name != wanted : folded(candidate.name) != wanted) continue;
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
    refuse(
        "{}, line {}: '{}' in column {} is not a number; see --missing, --categorical and "
        "--exclude",
        name, lines[row], printable(*word), printable(column.name));
  }
  if (std::isnan(value)) return value;
  refuse("{}, line {}: column {} has a value that is infinite or larger than {}", name, lines[row],
         printable(column.name), limits::coordinate);
}

}  // namespace pwinfer
