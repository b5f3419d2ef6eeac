#include "data/coordinates.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/require.hpp"
#include "core/sort.hpp"
#include "core/text.hpp"

namespace pwinfer {
namespace {

bool is_index_name(const std::string& name) {
  static const std::set<std::string> whole_names{
      "#",      "id",   "idx",    "index",   "level_0",     "no",         "no.",       "nr",
      "obs",    "row",  "rowid",  "rowname", "rownames",    "row.names",  "row_index", "row_number",
      "rownum", "case", "record", "subject", "participant", "observation"};
  const std::string lower = folded(name);
  if (whole_names.contains(lower)) return true;
  if (name.size() < 3) return false;
  const auto is_break = [](char c) { return c == '_' || c == ' ' || c == '.' || c == '-'; };
  const char before = name[name.size() - 3];
  const bool camel_case = name[name.size() - 2] == 'I' && before >= 'a' && before <= 'z';
  return (lower.ends_with("id") && (is_break(before) || camel_case)) ||
         (lower.starts_with("id") && is_break(name[2]));
}

bool has_distinct_integers(const Column& column, const std::vector<Index>& rows) {
  std::vector<double> values;
  for (const Index row : rows) {
    const double value = column.numbers[row];
    if (std::isnan(value)) continue;
    if (value != std::floor(value)) return false;
    values.push_back(value);
  }
  sort_values(values);
  return std::ranges::adjacent_find(values) == values.end();
}

// What pandas and R call an unnamed first column, when a table is read and saved again.
bool is_unnamed_index(const Table& table, const Column& column) {
  const bool first = &column == table.columns.data();
  if (column.name.starts_with("Unnamed: 0") || column.name == "...1") return true;
  if (first && column.name.empty()) return true;
  if (column.name != "X" || table.rows() < 10 || table.columns.size() < 2 ||
      table.find("Y") != nullptr) {
    return false;
  }
  double next = 0;
  return std::ranges::all_of(column.numbers, [&](double value) { return value == ++next; });
}

// Why a column is no coordinate, or nothing if it is one.
std::string reason_to_ignore(const Table& table, const Column& column,
                             std::span<const Source> sources) {
  if (column.number_count + column.word_count == 0) return "empty";
  const auto counts_rows = [&](const Source& source) {
    return source.table != &table || has_distinct_integers(column, source.rows);
  };
  if (is_unnamed_index(table, column) || (column.number_count > 0 && is_index_name(column.name) &&
                                          std::ranges::all_of(sources, counts_rows))) {
    return "row index";
  }
  return column.is_text() ? "text" : "";
}

// One table's columns, less those with another job.
struct Candidates {
  Candidates(std::span<const Source> sources, const Table& own, const Selection& selection)
      : table(own) {
    std::set<const Column*> taken{sources[0].weights, sources.back().weights};
    if (!selection.by.empty()) taken.insert(&table.at(selection.by));
    for (const std::string& name : selection.labels) {
      const Column* column = &table.at(name);
      require(column != sources[0].weights && column != sources.back().weights &&
                  (selection.by.empty() || column != &table.at(selection.by)),
              "column {} is given two jobs", printable(name));
      taken.insert(column);
    }
    for (const std::string& name : selection.exclude) {
      if (const Column* column = table.find(name)) reasons[column] = "--exclude";
    }
    for (const std::string& name : selection.columns) {
      const Column* column = &table.at(name);
      require(taken.insert(column).second, "column {} is given two jobs", printable(name));
      if (!reasons.contains(column)) chosen.push_back(column);
    }
    for (const Column& column : table.columns) {
      if (taken.contains(&column) || reasons.contains(&column)) continue;
      std::string reason =
          selection.columns.empty() ? reason_to_ignore(table, column, sources) : "not in --columns";
      if (reason.empty()) {
        chosen.push_back(&column);
      } else {
        reasons[&column] = std::move(reason);
      }
    }
  }

  // What is a row index in one file is one in the other, even if it repeats there.
  void adopt_indices(const Candidates& other) {
    for (const auto& [index, reason] : other.reasons) {
      if (reason != "row index" || index->name.empty()) continue;
      const Column* twin = table.find(index->name);
      if (std::erase(chosen, twin) > 0) reasons[twin] = reason;
    }
  }

  const Table& table;
  std::vector<const Column*> chosen;
  std::map<const Column*, std::string> reasons;
};

std::vector<Coordinate> match_by_name(const Candidates& first, const Candidates& second) {
  std::vector<Coordinate> coordinates;
  std::map<std::string, const Column*> exact;
  for (const Column* column : second.chosen) {
    require(exact.emplace(column->name, column).second, "{} has two columns named '{}'",
            second.table.name, printable(column->name));
  }
  std::set<const Column*> unmatched(second.chosen.begin(), second.chosen.end());
  const auto mismatch = [](const Column& column, const Candidates& own, const Candidates& other) {
    const Column* twin = other.table.find(column.name);
    const auto reason = other.reasons.find(twin);
    refuse("column {} has numbers in {} but is {} in {}; choose with --columns or --exclude",
           printable(column.name), own.table.name,
           reason == other.reasons.end() ? "missing" : reason->second, other.table.name);
  };
  for (const Column* column : first.chosen) {
    const auto same = exact.find(column->name);
    const Column* twin = same != exact.end() ? same->second : second.table.find(column->name);
    if (unmatched.erase(twin) == 0) {
      static_cast<void>(first.table.find(column->name));  // a repeated name is the better message
      mismatch(*column, first, second);
    }
    coordinates.push_back({column, twin});
  }
  if (!unmatched.empty()) mismatch(**unmatched.begin(), second, first);
  return coordinates;
}

std::vector<Coordinate> match_by_position(const Candidates& first, const Candidates& second) {
  require(first.chosen.size() == second.chosen.size(), "{} has {} coordinates but {} has {}",
          first.table.name, first.chosen.size(), second.table.name, second.chosen.size());
  std::vector<Coordinate> coordinates;
  for (std::size_t j = 0; j < first.chosen.size(); ++j) {
    coordinates.push_back({first.chosen[j], second.chosen[j]});
  }
  return coordinates;
}

}  // namespace

std::vector<Coordinate> choose_coordinates(std::span<const Source> sources,
                                           const Selection& selection,
                                           std::vector<DataSet::Ignored>& ignored) {
  for (const std::string& name : selection.exclude) {
    if (sources.back().table->find(name) == nullptr) static_cast<void>(sources[0].table->at(name));
  }
  Candidates first(sources, *sources.front().table, selection);
  Candidates second(sources, *sources.back().table, selection);
  first.adopt_indices(second);
  second.adopt_indices(first);

  std::set<std::string> listed_names;
  std::vector<std::string> left_out;
  for (const Candidates* side : {&first, &second}) {
    for (const auto& [column, reason] : side->reasons) {
      if (column->name.empty() && reason == "empty") continue;
      const std::string name = column->name.empty() ? "(unnamed)" : column->name;
      if (!listed_names.insert(folded(name)).second) continue;
      ignored.push_back({name, reason});
      left_out.push_back(fmt::format("{} ({})", printable(name), reason));
    }
  }

  const bool by_name =
      &first.table != &second.table && first.table.has_header && second.table.has_header;
  std::vector<Coordinate> coordinates =
      by_name ? match_by_name(first, second) : match_by_position(first, second);
  require(!coordinates.empty(), "{} has no numeric column left to use as a coordinate{}{}",
          first.table.name, left_out.empty() ? "" : "; ignored: ", listed(left_out));
  return coordinates;
}

}  // namespace pwinfer
