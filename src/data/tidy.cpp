#include "data/tidy.hpp"

#include <algorithm>
#include <set>

#include "core/require.hpp"
#include "core/text.hpp"
#include "data/cell.hpp"

namespace pwinfer {
namespace {

// Survey exports have two.
constexpr Index most_rows_of_units = 2;

// A code of nines lies this many times the other values' range away from them.
constexpr double code_gap = 3;

// A repeated -1 among positive values may be real. From here down it is a code.
constexpr double highest_negative_code = -9;

bool is_total(const std::string& word) {
  static const std::set<std::string> words{"total",    "totals", "grand total",
                                           "subtotal", "sum",    "overall"};
  return words.contains(word);
}

// A name or a level could be one of the weak words, so one of them alone is no sign.
enum class Summary { none, weak, plain };

Summary summary_in(std::string word) {
  static const std::set<std::string> plain{
      "mean",    "average", "avg",   "median",  "sd",
      "s.d.",    "std",     "stdev", "std dev", "standard deviation",
      "variance"};
  static const std::set<std::string> weak{"min",   "max", "minimum", "maximum", "n",
                                          "count", "se",  "sem",     "all"};
  word = folded(word);
  if (word.ends_with(':')) word.pop_back();
  return is_total(word) || plain.contains(word) ? Summary::plain
         : weak.contains(word)                  ? Summary::weak
                                                : Summary::none;
}

bool has_numbers(const Table& table, Index row) {
  return std::ranges::any_of(
      table.columns, [&](const Column& column) { return !std::isnan(column.numbers[row]); });
}

// It has no number, and a word in most columns that are otherwise numbers.
bool holds_units(const Table& table, Index row) {
  Index balance = 0;
  for (const Column& column : table.columns) {
    if (column.number_count > 0 &&
        column.word_count <= most_rows_of_units + column.number_count / 9)
      balance += column.word(row) != nullptr ? 2 : -1;
  }
  return balance > 0 && !has_numbers(table, row) && table.columns.size() > 1;
}

// The row's first word, unless another row has it too.
const std::string* lone_word(const Table& table, Index row, bool (*wanted)(const std::string&)) {
  for (const Column& column : table.columns) {
    const std::string* word = column.word(row);
    if (word != nullptr && wanted(*word) &&
        std::ranges::count(column.codes, column.codes[row]) == 1)
      return word;
  }
  return nullptr;
}

bool is_remark_row(const Table& table, Index row) {
  return std::ranges::count_if(
             table.columns, [&](const Column& column) { return !column.is_missing(row); }) == 1 &&
         (table.columns.size() > 1 || table.columns[0].number_count > 0) &&
         lone_word(table, row, [](const std::string& word) { return is_remark(word); }) != nullptr;
}

// Totals that repeat or lie inside the table could be a level, so they must add up.
void find_subtotals(const Table& table, Index first, Index end, std::vector<Index>& found) {
  for (const Column& labels : table.columns) {
    std::vector<char> is_sum;
    for (const std::string& word : labels.spellings)
      is_sum.push_back(static_cast<char>(word.size() <= 11 && std::ranges::none_of(word, isdigit) &&
                                         is_total(folded(word))));
    if (std::ranges::count(is_sum, 1) == 0) continue;
    for (Index row = first, start = first; row < end; ++row) {
      if (labels.codes[row] == 0 || is_sum[labels.codes[row] - 1] == 0) continue;
      const auto adds_up = [&](const Column& column) {
        const double sum = Eigen::Map<const Vector>(&column.numbers[start], row - start).sum();
        return sum != 0 && std::abs(sum - column.numbers[row]) <= 1e-3 * std::abs(sum);
      };
      if (row - start > 1 && std::ranges::any_of(table.columns, adds_up)) found.push_back(row);
      start = row + 1;
    }
  }
}

void set_aside_other_rows(Table& table, std::vector<std::string>& notes) {
  std::array<std::vector<Index>, 3> found;
  auto& [units, summaries, remarks] = found;
  Index first = 0;
  Index end = table.rows();
  while (first < std::min(most_rows_of_units, end - 1) && table.has_header &&
         holds_units(table, first))
    units.push_back(first++);
  while (end > first + 1 && is_remark_row(table, end - 1)) remarks.push_back(--end);
  const auto is_summary = [](const std::string& word) { return summary_in(word) != Summary::none; };
  for (const std::string* word = nullptr;
       end > first + 1 && (word = lone_word(table, end - 1, is_summary)) != nullptr;) {
    if (summary_in(*word) == Summary::weak && summaries.empty() &&
        lone_word(table, end - 2, is_summary) == nullptr)
      break;
    summaries.push_back(--end);
  }
  find_subtotals(table, first, end, summaries);

  std::set<Index> aside;
  for (const auto& [rows, what] : {std::pair(&units, "units or questions"),
                                   {&summaries, "summary rows"},
                                   {&remarks, "remarks"}}) {
    std::vector<std::string> lines;
    for (const Index row : std::set(rows->begin(), rows->end()))
      lines.push_back(std::to_string(table.lines[row]));
    if (!lines.empty())
      notes.push_back(fmt::format("{}: {} left out: line {}", table.name, what, listed(lines)));
    aside.insert(rows->begin(), rows->end());
  }
  if (aside.empty()) return;
  Table rest{table.name, table.has_header, table.title_lines};
  std::vector<Index> kept;
  for (Index row = 0; row < table.rows(); ++row) {
    if (aside.contains(row)) continue;
    kept.push_back(row);
    rest.lines.push_back(table.lines[row]);
  }
  for (const Column& column : table.columns) rest.add_part(column, kept);
  table = std::move(rest);
}

void blank_out(Table& table, Column& column, const std::string& code) {
  for (std::size_t k = 0; k < column.spellings.size(); ++k) {
    if (column.is_word[k] == 0 || column.spellings[k].size() != code.size() ||
        folded(column.spellings[k]) != folded(code))
      continue;
    column.is_word[k] = 0;
    column.word_count -= std::ranges::count(column.codes, k + 1);
  }
  const double value = parse_cell(code, Decimal::point).value;
  const Index found = std::ranges::count(column.numbers, value);
  if (found == 0) return;
  Matrix& numbers = *table.storage.emplace_back(std::make_shared<Matrix>(table.rows(), 1));
  std::ranges::replace_copy(column.numbers, numbers.data(), value, NAN);
  column.numbers = {numbers.data(), column.numbers.size()};
  column.number_count -= found;
}

bool is_nines(double value) {
  const double next = std::abs(value) + 1;
  return next >= 100 && next <= 1e12 && next == std::pow(10, std::round(std::log10(next)));
}

}  // namespace

void tidy(Table& table, const Selection& selection, std::vector<std::string>& notes) {
  if (table.title_lines > 0)
    notes.push_back(fmt::format("{}: title lines left out: {}", table.name, table.title_lines));
  if (!table.has_header)
    notes.push_back(fmt::format("{}: no header, so columns are taken by position", table.name));
  set_aside_other_rows(table, notes);
  const Column* by = selection.by.empty() ? nullptr : &table.at(selection.by);
  const Column* each = selection.each.empty() ? nullptr : &table.at(selection.each);
  for (Column& column : table.columns) {
    for (const std::string& code : selection.missing) {
      if (&column != by && &column != each && (code != "none" || selection.missing.size() > 1))
        blank_out(table, column, code);
    }
  }
  for (const std::string& name : selection.categorical)
    table.columns[&table.at(name) - table.columns.data()].type = Column::Type::category;
}

void refuse_missing_codes(const Table& table, const Column& column) {
  const auto range_without = [&](double code) {
    std::array<double, 2> range{HUGE_VAL, -HUGE_VAL};
    for (const double value : column.numbers) {
      if (value == code) continue;
      range = {value < range[0] ? value : range[0], value > range[1] ? value : range[1]};
    }
    return range;
  };
  for (const double code : range_without(NAN)) {
    if (code != std::floor(code) || (code > highest_negative_code && !is_nines(code))) continue;
    const auto [low, high] = range_without(code);
    const bool is_far = std::max(low - code, code - high) > code_gap * (high - low);
    const bool is_lone_negative = code < 0 && low >= 0;
    const bool repeats = std::ranges::count(column.numbers, code) > 1;
    if (!(low < high) ||
        !(is_nines(code) ? is_far || is_lone_negative : is_lone_negative && repeats))
      continue;
    refuse(
        "{0}, line {1}: {2} in column {3} may be a code for a missing value, since the rest lie "
        "from {4} to {5}; "
        "give --missing {2}, or --missing none if it is real",
        table.name, table.lines[std::ranges::find(column.numbers, code) - column.numbers.begin()],
        code, printable(column.name), low, high);
  }
}

}  // namespace pwinfer
