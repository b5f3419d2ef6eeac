#include <algorithm>
#include <cmath>
#include <map>

#include "core/loops.hpp"
#include "core/memory.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "data/coordinates.hpp"
#include "data/data_set.hpp"

namespace pwinfer {
namespace {

std::vector<Source> find_sources(std::span<const Table> tables, const Selection& selection,
                                 std::vector<std::string>& notes) {
  std::vector<Source> sources =
      selection.by.empty()
          ? std::vector{Source::whole(tables.front()), Source::whole(tables.back())}
          : split_groups(tables[0], tables[0].at(selection.by), selection.groups, notes);
  if (selection.weights.empty()) return sources;
  for (Source& source : sources) {
    const bool is_first = &source == sources.data();
    source.weights = &source.table->at(is_first ? selection.weights[0] : selection.weights.back());
  }
  return sources;
}

// Keeps the rows that have a number in every one of the columns.
void drop_incomplete(Source& source, const std::vector<const Column*>& columns, Group& group) {
  std::vector<char> incomplete(source.rows.size());
  for (const Column* column : columns) {
    require(column->doubt.empty(), "{}", column->doubt);
    for (std::size_t i = 0; i < source.rows.size(); ++i) {
      if (std::abs(column->numbers[source.rows[i]]) <= limits::coordinate) continue;
      incomplete[i] = static_cast<char>(std::isnan(source.table->number(*column, source.rows[i])));
    }
  }
  group.dropped = std::ranges::count(incomplete, 1);
  if (group.dropped == 0) return;
  for (Index i = 0; i < std::ssize(incomplete); ++i) {
    if (incomplete[i] != 0) continue;
    source.rows[group.positions.size()] = source.rows[i];
    group.positions.push_back(i);
  }
  source.rows.resize(group.positions.size());
}

void note_layout(const Table& table, std::vector<std::string>& notes) {
  if (table.title_lines > 0) {
    notes.push_back(fmt::format("{}: title lines left out: {}", table.name, table.title_lines));
  }
  if (!table.has_header) {
    notes.push_back(fmt::format("{}: no header, so columns are taken by position", table.name));
  }
}

// Results are keyed by these, so a repeated "x" becomes "x (2)".
std::vector<std::string> distinct_names(const std::vector<Coordinate>& coordinates, int side) {
  std::map<std::string, Index> uses;
  for (const Coordinate& columns : coordinates) uses[columns[side]->name] = 0;
  std::vector<std::string> names;
  for (const Coordinate& columns : coordinates) {
    std::string name = columns[side]->name;
    Index& used = uses[name];
    for (bool is_taken = ++used > 1; is_taken; used += static_cast<Index>(is_taken)) {
      name = fmt::format("{} ({})", columns[side]->name, used);
      is_taken = uses.contains(name);
    }
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace

void validate(const Selection& selection, std::size_t tables) {
  require(tables == 1 || tables == 2, "give one or two input files, not {}", tables);
  require(selection.weights.size() <= 2, "--weights takes one or two columns, not {}",
          selection.weights.size());
  require(selection.groups.empty() || !selection.by.empty(), "--groups needs --by");
  require(tables == 1 || selection.by.empty(), "--by splits one file, but two were given");
  require(tables == 2 || !selection.by.empty() || selection.weights.size() == 2,
          "one file holds two samples only with --by COLUMN or --weights R,S");
  require(selection.by.empty() || selection.weights.size() < 2,
          "with --by, --weights takes one column");
}

DataSet select_data(std::span<const Table> tables, const Selection& selection) {
  validate(selection, tables.size());
  DataSet data;
  for (const Table& table : tables) note_layout(table, data.notes);
  std::vector<Source> sources = find_sources(tables, selection, data.notes);
  data.grouping = fmt::format("{}: column {}", tables[0].name, printable(selection.by));
  const std::vector<Coordinate> coordinates = choose_coordinates(sources, selection, data.ignored);
  data.columns = distinct_names(coordinates, tables[0].has_header ? 0 : 1);

  const bool one_support = tables.size() == 1 && selection.by.empty();
  const auto side_of = [&](const Source& source) { return source.table - tables.data(); };
  Index size = 0;
  for (Source& source : sources) {
    std::vector<const Column*> used;
    used.reserve(coordinates.size() + 2);
    for (const Coordinate& columns : coordinates) used.push_back(columns[side_of(source)]);
    if (source.weights != nullptr) used.push_back(source.weights);
    if (one_support) used.insert(used.end(), {sources[0].weights, sources[1].weights});
    Group& group =
        data.groups.emplace_back(Group{one_support ? source.weights->name : source.name});
    drop_incomplete(source, used, group);
    group.weights = source.checked_weights();
    group.labels = source.table->part(selection.labels, source.rows);
    size = (one_support ? 0 : size) + std::ssize(source.rows);
  }

  data.storage = std::make_shared<Matrix>(large_matrix(size, std::ssize(coordinates)));
  Index first = 0;
  for (std::size_t g = 0; g < sources.size(); ++g) {
    const Source& source = sources[g];
    auto points = data.storage->middleRows(one_support ? 0 : first, std::ssize(source.rows));
    parallel_for(points.cols(), [&](Index j) {
      const std::span numbers = coordinates[j][side_of(source)]->numbers;
      for (Index i = 0; i < points.rows(); ++i) points(i, j) = numbers[source.rows[i]];
    });
    data.groups[g].points = std::make_shared<const Points>(points);
    first += points.rows();
  }
  return data;
}

}  // namespace pwinfer
