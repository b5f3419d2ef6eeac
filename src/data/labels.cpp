#include "data/labels.hpp"

#include <cmath>
#include <utility>

#include "core/require.hpp"
#include "core/text.hpp"

namespace pwinfer {
namespace {

// From here on, neighbouring whole numbers are one double.
constexpr double max_exact_code = 0x1p53;

template <class T>
void keep_distinct(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace

const Column& label_column(const Group& group, const std::string& name) {
  const Table& table = group.labels;
  require(table.rows() == group.points->rows() && !table.columns.empty(), "{} has {}, but {} in {}",
          printable(group.name), counted(group.points->rows(), "row"),
          counted(table.columns.empty() ? 0 : table.rows(), "label"), printable(name));
  return table.at(name);
}

std::string line_of(const DataSet& data, Index row) {
  const Index first = data.groups[0].points->rows();
  const Group& group = data.groups[row < first ? 0 : 1];
  const Index own = row < first ? row : row - first;
  return group.labels.name.empty()
             ? fmt::format("{}, row {}", printable(group.name), own + 1)
             : fmt::format("{}, line {}", group.labels.name, group.labels.lines[own]);
}

Labels::Labels(const DataSet& data, const std::string& name)
    : column(label_column(data.groups[0], name).name) {
  std::vector<double> numbers;
  std::vector<std::string_view> words;
  Index row = 0;
  for (const Group& group : data.groups) {
    const Column& cells = label_column(group, name);
    require(cells.type != Column::Type::time || cells.doubt.empty(), "{}", cells.doubt);
    std::vector<char> is_seen(cells.spellings.size() + 1);
    for (Index i = 0; i < group.labels.rows(); ++i, ++row) {
      if (const std::string* word = cells.word(i)) {
        if (std::exchange(is_seen[cells.codes[i]], 1) == 0) words.emplace_back(*word);
      } else if (std::abs(cells.numbers[i]) < max_exact_code) {
        numbers.push_back(cells.numbers[i]);
      } else {
        refuse("{}: the label in column {} is {}", line_of(data, row), printable(column),
               std::isnan(cells.numbers[i])
                   ? "missing"
                   : "too long a number to tell from the next; put a letter before each");
      }
    }
  }
  keep_distinct(numbers);
  keep_distinct(words);
  values.assign(numbers.begin(), numbers.end());
  for (const std::string_view word : words) values.emplace_back(std::string(word));

  for (const Group& group : data.groups) {
    const Column& cells = label_column(group, name);
    Order word_codes;
    for (const std::string& word : cells.spellings)
      word_codes.push_back(
          numbers.size() +
          (std::ranges::lower_bound(words, std::string_view(word)) - words.begin()));
    for (Index i = 0; i < group.labels.rows(); ++i) {
      codes.push_back(cells.word(i) != nullptr
                          ? word_codes[cells.codes[i] - 1]
                          : std::ranges::lower_bound(numbers, cells.numbers[i]) - numbers.begin());
    }
  }
}

std::string Labels::named(Index code) const {
  const auto text = [](const auto& value) { return printable(fmt::format("{}", value)); };
  return fmt::format("{} '{}'", printable(column), std::visit(text, values[code]));
}

}  // namespace pwinfer
