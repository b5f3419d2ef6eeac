#include "data/variables.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/dictionary.hpp"
#include "core/require.hpp"
#include "core/sort.hpp"
#include "core/text.hpp"
#include "data/kinds.hpp"

namespace pwinfer {
namespace {

// Letter case is ignored in categories, and not in long lists of names or codes.
constexpr std::size_t most_folded_words = 1000;

std::vector<const Column*> free_columns(std::span<const Source> sources, const Table& table,
                                        const Selection& selection) {
  std::set<const Column*> taken{sources[0].weights, sources.back().weights};
  if (!selection.by.empty()) taken.insert(&table.at(selection.by));
  const auto take = [&](const std::string& name, std::set<const Column*>& jobs) {
    require(jobs.insert(&table.at(name)).second, "column {} is given two jobs", printable(name));
  };
  for (const std::string& name : selection.design.value_or(DesignOptions()).columns())
    take(name, taken);
  if (!selection.each.empty()) take(selection.each, taken);
  std::set<const Column*> with_coordinates = taken;
  for (const std::string& name : selection.columns) take(name, with_coordinates);
  std::vector<const Column*> columns;
  for (const Column& column : table.columns) {
    if (!taken.contains(&column)) columns.push_back(&column);
  }
  return columns;
}

using Columns = std::vector<const Column*>;

std::vector<Variable> match_by_name(const Columns& first, const Columns& second,
                                    const Table& other) {
  std::multimap<std::string, const Column*> exact;
  for (const Column* column : second) exact.emplace(column->name, column);
  std::set<const Column*> unmatched(second.begin(), second.end());
  std::vector<Variable> variables;
  for (const Column* column : first) {
    const Column* twin = column->name.empty()             ? nullptr
                         : exact.count(column->name) == 1 ? exact.find(column->name)->second
                                                          : other.find(column->name);
    variables.push_back({{column, unmatched.erase(twin) > 0 ? twin : nullptr}});
  }
  for (const Column* column : unmatched) variables.push_back({{nullptr, column}});
  return variables;
}

std::vector<Variable> match_by_position(const std::array<Columns, 2>& all,
                                        const std::array<const Table*, 2>& tables,
                                        const Selection& selection) {
  std::array<Columns, 2> numeric;
  std::vector<Variable> others;
  for (const int side : {0, 1}) {
    for (const std::string& name : selection.columns)
      numeric[side].push_back(&tables[side]->at(name));
    for (const Column* column : all[side]) {
      const auto names_it = [&](const std::string& name) {
        return tables[side]->find(name) == column;
      };
      if (std::ranges::any_of(selection.columns, names_it)) continue;
      if (selection.columns.empty() && is_numeric(*tables[side], *column) &&
          std::ranges::none_of(selection.exclude, names_it)) {
        numeric[side].push_back(column);
      } else {
        others.emplace_back().columns[side] = column;
      }
    }
  }
  require(numeric[0].size() == numeric[1].size(), "{} has {} coordinates but {} has {}",
          tables[0]->name, numeric[0].size(), tables[1]->name, numeric[1].size());
  std::vector<Variable> variables;
  for (std::size_t j = 0; j < numeric[0].size(); ++j)
    variables.push_back({{numeric[0][j], numeric[1][j]}});
  variables.insert(variables.end(), others.begin(), others.end());
  return variables;
}

// Results are keyed by names, so a repeated "x" becomes "x (2)".
void name_distinctly(std::vector<Variable>& variables, int side) {
  std::map<std::string, Index> uses;
  for (Variable& variable : variables) {
    variable.name = variable.columns[variable.columns[side] != nullptr ? side : 1 - side]->name;
    uses[variable.name] = 0;
  }
  for (Variable& variable : variables) {
    const std::string name = variable.name;
    Index& used = uses[name];
    for (bool is_taken = ++used > 1; is_taken && !name.empty();
         used += static_cast<Index>(is_taken)) {
      variable.name = fmt::format("{} ({})", name, used);
      is_taken = uses.contains(variable.name);
    }
  }
}

// Numbers both tables' spellings alike. Letter case is ignored, unless it tells short codes apart,
// as in AA, Aa and aa.
std::array<Order, 2> number_spellings(const Variable& variable) {
  bool ignores_case = true;
  for (const Column* column : variable.columns) {
    std::set<std::string> codes;
    ignores_case =
        ignores_case &&
        (column == nullptr || (column->spellings.size() <= most_folded_words &&
                               std::ranges::all_of(column->spellings, [&](const std::string& word) {
                                 return word.size() > 2 || codes.insert(folded(word)).second;
                               })));
  }
  std::array<Order, 2> numbers;
  if (!ignores_case && variable.columns[0] == variable.columns[1]) return numbers;
  Dictionary known;
  for (const int side : {0, 1}) {
    if (variable.columns[side] == nullptr) continue;
    for (const std::string& word : variable.columns[side]->spellings)
      numbers[side].push_back(ignores_case ? known.number_of(folded(word)) : known.number_of(word));
  }
  return numbers;
}

}  // namespace

std::vector<Variable> match_columns(std::span<const Source> sources, const Selection& selection) {
  const std::array tables{sources[0].table, sources.back().table};
  const std::array all{free_columns(sources, *tables[0], selection),
                       free_columns(sources, *tables[1], selection)};
  std::vector<Variable> variables;
  if (tables[0] == tables[1]) {
    for (const Column* column : all[0]) variables.push_back({{column, column}});
  } else if (tables[0]->has_header && tables[1]->has_header) {
    variables = match_by_name(all[0], all[1], *tables[1]);
  } else {
    variables = match_by_position(all, tables, selection);
  }
  const auto variables_named = [&](const std::string& name) {
    const std::array wanted{tables[0]->find(name), tables[1]->find(name)};
    if (wanted[1] == nullptr) static_cast<void>(tables[0]->at(name));
    return [wanted](const Variable& variable) {
      return (wanted[0] != nullptr && variable.columns[0] == wanted[0]) ||
             (wanted[1] != nullptr && variable.columns[1] == wanted[1]);
    };
  };
  // The named ones come first, in the order of their naming.
  auto next = variables.begin();
  for (const std::string& name : selection.columns) {
    const auto found = std::find_if(next, variables.end(), variables_named(name));
    std::rotate(next, found, found + 1);
    (next++)->is_named = true;
  }
  for (; !selection.columns.empty() && next != variables.end(); ++next)
    next->left_out = "not in --columns";
  for (const std::string& name : selection.exclude) {
    const auto is_meant = variables_named(name);
    for (Variable& variable : variables) {
      if (is_meant(variable)) variable.left_out = "--exclude";
    }
  }
  name_distinctly(variables, tables[0]->has_header ? 0 : 1);
  return variables;
}

Levels::Levels(const Variable& variable, std::span<const Source> sources, Index most_rows)
    : codes(sources.size()) {
  const std::array<Order, 2> spellings = number_spellings(variable);
  std::vector<std::int32_t> of_words;
  std::vector<std::int32_t> of_numbers;
  if (variable.columns[0] != nullptr) {
    counts.reserve(variable.columns[0]->spellings.size());
    examples.reserve(counts.capacity());
  }
  Dictionary numbers;
  for (std::size_t s = 0; s < sources.size(); ++s) {
    const Column* column = variable.in(sources, s);
    if (column == nullptr) continue;
    const Order& places = spellings[column == variable.columns[0] ? 0 : 1];
    const auto rows =
        std::span(sources[s].rows).first(std::min(most_rows, std::ssize(sources[s].rows)));
    room_for(codes[s], std::ssize(rows));
    auto next = codes[s].begin();
    for (const Index row : rows) {
      std::int32_t& code = *next++ = -1;
      const double value = column->number_count == 0 ? NAN : column->numbers[row] + 0.0;
      const bool is_word = std::isnan(value);
      if (is_word && column->word(row) == nullptr) continue;
      const std::uint32_t key =
          !is_word ? numbers.number_of({reinterpret_cast<const char*>(&value), sizeof value})
          : places.empty() ? column->codes[row] - 1
                           : places[column->codes[row] - 1];
      std::vector<std::int32_t>& known = is_word ? of_words : of_numbers;
      if (key >= known.size()) known.resize(2 * std::size_t{key} + 1, -1);
      if (known[key] < 0) {
        known[key] = static_cast<std::int32_t>(counts.size());
        counts.emplace_back();
        examples.emplace_back(column, row);
      }
      code = known[key];
      Count& count = counts[code];
      if (std::exchange(count.last_source, s) != static_cast<Index>(s)) {
        ++count.sources;
        count.in_last = 0;
      }
      ++count.rows;
      count.most_in_one = std::max(count.most_in_one, ++count.in_last);
    }
  }
}

std::string Levels::name(Index level) const {
  const auto [column, row] = examples[level];
  return column->spelling(row) != nullptr ? *column->spelling(row)
                                          : fmt::format("{}", column->numbers[row]);
}

}  // namespace pwinfer
