#include "pwinfer/input.hpp"

#include <algorithm>
#include <cmath>

#include "core/loops.hpp"
#include "core/require.hpp"
#include "data/coordinates.hpp"
#include "data/data_set.hpp"
#include "io/table/reader.hpp"

namespace pwinfer {

std::vector<Table> read_tables(const InputOptions& options, const Ranks& ranks) {
  validate(options.selection(), options.paths.size());
  require(std::ranges::count(options.paths, "-") <= 1,
          "standard input can be only one of the files");
  if (ranks.size() > 1) ranks.share_node();
  std::vector<Table> tables(options.paths.size());
  const auto read = [&](Index i, const Ranks& readers) {
    const TextFile file = read_text(options.paths[i], readers);
    readers.together([&] { tables[i] = parse_table(file, options.format); });
  };
  // Ranks must talk in order, and from one thread.
  if (ranks.size() == 1) {
    parallel_for(std::ssize(tables), [&](Index i) { read(i, Ranks::single()); });
  } else {
    for (Index i = 0; i < std::ssize(tables); ++i) read(i, ranks);
  }
  return tables;
}

Input read_input(const InputOptions& options, const Ranks& ranks) {
  return plain_input(select_data(read_tables(options, ranks), options.selection()));
}

Input plain_input(const DataSet& data) {
  Input input{two_samples(data).copy(), data.columns, {}, data.ignored, data.notes};
  std::ranges::transform(data.groups, input.groups.begin(), [](const Group& group) {
    return Input::Group{group.name, group.points->rows(), group.dropped};
  });
  return input;
}

void read_projections(const std::string& path, const std::vector<std::string>& coordinates,
                      DistanceOptions& options, const TableFormat& format, const Ranks& ranks) {
  const Table table = parse_table(read_text(path, ranks), format);
  Source source = Source::whole(table);
  source.weights = table.find("weight");
  std::vector<Input::Ignored> ignored;
  std::vector<const Column*> columns;
  for (const Coordinate& both : choose_coordinates({&source, 1}, {}, ignored)) {
    columns.push_back(both[0]);
  }
  const Index needed = std::ssize(coordinates) * options.k;
  require(std::ssize(columns) == needed,
          "{} has {} numbers a row, but {} coordinates and k = {} need {}", table.name,
          columns.size(), coordinates.size(), options.k, needed);
  const auto is_named = [&](const std::string& name) { return table.find(name) != nullptr; };
  if (options.k == 1 && table.has_header && std::ranges::all_of(coordinates, is_named)) {
    std::ranges::transform(coordinates, columns.begin(),
                           [&](auto& name) { return table.find(name); });
  }

  if (source.weights != nullptr) columns.push_back(source.weights);
  options.projections.resize(table.rows(), needed);
  for (Index row = 0; row < table.rows(); ++row) {
    for (Index j = 0; j < std::ssize(columns); ++j) {
      const double value = table.number(*columns[j], row);
      require(!std::isnan(value), "{}, line {}: a value is missing", table.name, table.lines[row]);
      if (j < needed) options.projections(row, j) = value;
    }
    require(!options.projections.row(row).isZero(0), "{}, line {}: the direction is zero",
            table.name, table.lines[row]);
  }
  options.projection_weights =
      source.weights == nullptr ? Vector::Ones(table.rows()) : source.checked_weights();
}

}  // namespace pwinfer
