#include "pwinfer/input.hpp"

#include <algorithm>
#include <cmath>

#include "core/loops.hpp"
#include "core/require.hpp"
#include "data/data_set.hpp"
#include "data/kinds.hpp"
#include "io/hdf5.hpp"
#include "io/table/reader.hpp"

namespace pwinfer {
namespace {

std::size_t end_of_hdf5_name(const std::string& path) {
  const std::size_t colon = path.find(':', std::min(path.find(".h5:"), path.find(".hdf5:")));
  return colon == std::string::npos ? 0 : colon;
}

Table read_dataset_table(const std::string& path) {
  const std::size_t colon = end_of_hdf5_name(path);
  Table table{.name = path, .has_header = false, .is_array = true};
  try {
    StoredArray array = Hdf5File::open(path.substr(0, colon)).read_array(path.substr(colon + 1));
    if (const auto* vector = std::get_if<Vector>(&array)) array = Matrix(*vector);
    require(std::holds_alternative<Matrix>(array) && std::get<Matrix>(array).size() > 0,
            "it holds no numbers");
    table.storage = {std::make_shared<Matrix>(std::get<Matrix>(std::move(array)))};
  } catch (const std::exception& error) {
    refuse("cannot read {}: {}", path, error.what());
  }
  const Matrix& numbers = *table.storage[0];
  require(numbers.cols() <= limits::dimension, "{} has more than the limit of {} columns", path,
          limits::dimension);
  for (Index j = 0; j < numbers.cols(); ++j)
    table.add_numbers(std::to_string(j + 1), column_of(numbers, j));
  return table;
}

}  // namespace

std::vector<Table> read_tables(const InputOptions& options, const Ranks& ranks) {
  validate(options.selection(), options.paths.size());
  require(std::ranges::count(options.paths, "-") <= 1,
          "standard input can be only one of the files");
  if (ranks.size() > 1) ranks.share_node();
  std::vector<Table> tables(options.paths.size());
  const auto read = [&](Index i, const Ranks& readers) {
    if (end_of_hdf5_name(options.paths[i]) > 0)
      return readers.together([&] { tables[i] = read_dataset_table(options.paths[i]); });
    const TextFile file = read_text(options.paths[i], readers, options.format.encoding);
    readers.together([&] {
      tables[i] = parse_table(file, options.format, {options.by, options.each});
    });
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
  std::vector<const Column*> columns;
  for (const Column& column : table.columns) {
    if (&column != source.weights && is_numeric(table, column)) columns.push_back(&column);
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
