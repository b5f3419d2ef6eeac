#include "io/input.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/loops.hpp"
#include "core/memory.hpp"
#include "core/require.hpp"
#include "io/table/coordinates.hpp"

namespace pwinfer {
namespace {

std::vector<Index> all_rows(const Table& table) {
  std::vector<Index> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

void check_form(std::size_t files, const InputOptions& options) {
  require(files == 1 || files == 2, "give one or two input files, not {}", files);
  require(options.weights.size() <= 2, "--weights takes one or two columns, not {}",
          options.weights.size());
  require(options.groups.empty() || !options.by.empty(), "--groups needs --by");
  require(files == 1 || options.by.empty(), "--by splits one file, but two were given");
  require(files == 2 || !options.by.empty() || options.weights.size() == 2,
          "one file holds two samples only with --by COLUMN or --weights R,S");
  require(options.by.empty() || options.weights.size() < 2,
          "with --by, --weights takes one column");
}

std::array<Source, 2> find_sources(std::span<const Table> tables, const InputOptions& options,
                                   std::vector<std::string>& notes) {
  std::array<Source, 2> sources;
  if (!options.by.empty()) {
    sources = split_groups(tables[0], tables[0].at(options.by), options.groups, notes);
  } else {
    sources[0] = {tables.front().name, &tables.front(), all_rows(tables.front())};
    sources[1] = {tables.back().name, &tables.back(), all_rows(tables.back())};
  }
  if (!options.weights.empty()) {
    sources[0].weights = &sources[0].table->at(options.weights.front());
    sources[1].weights = &sources[1].table->at(options.weights.back());
  }
  return sources;
}

// Keeps the rows that have a number in every one of the columns. Returns how many it dropped.
Index drop_incomplete(Source& source, const std::vector<const Column*>& columns) {
  std::vector<char> incomplete(source.table->rows());
  for (const Column* column : columns) {
    require(column->doubt.empty(), "{}", column->doubt);
    const Eigen::Map<const Vector> all(column->numbers.data(), std::ssize(column->numbers));
    if (all.lpNorm<1>() <= limits::coordinate) continue;
    for (const Index row : source.rows) {
      if (std::abs(column->numbers[row]) <= limits::coordinate) continue;
      incomplete[row] = static_cast<char>(std::isnan(source.table->number(*column, row)));
    }
  }
  const auto dropped = std::erase_if(source.rows, [&](Index row) { return incomplete[row] != 0; });
  require(!source.rows.empty(), "{} has no row without a missing value", printable(source.name));
  return static_cast<Index>(dropped);
}

Vector weights_of(const Source& source) {
  Vector weights = Vector::Ones(std::ssize(source.rows));
  if (source.weights == nullptr) return weights;
  const Table& table = *source.table;
  const std::string column = printable(source.weights->name);
  for (Index i = 0; i < weights.size(); ++i) {
    weights[i] = source.weights->numbers[source.rows[i]];
    require(weights[i] >= 0, "{}, line {}: the weight {} in column {} is negative", table.name,
            table.lines[source.rows[i]], weights[i], column);
  }
  require(weights.sum() > 0, "{}: the weights in column {} are all zero{}", table.name, column,
          source.name == table.name ? "" : " for " + printable(source.name));
  return weights;
}

void note_layout(const Table& table, std::vector<std::string>& notes) {
  if (table.title_lines > 0) {
    notes.push_back(fmt::format("{}: title lines left out: {}", table.name, table.title_lines));
  }
  if (!table.has_header) {
    notes.push_back(fmt::format("{}: no header, so columns are taken by position", table.name));
  }
}

}  // namespace

Input select_input(std::span<const Table> tables, const InputOptions& options) {
  check_form(tables.size(), options);
  Input input;
  for (const Table& table : tables) note_layout(table, input.notes);
  std::array<Source, 2> sources = find_sources(tables, options, input.notes);
  const std::vector<Coordinate> coordinates = choose_coordinates(sources, options, input.ignored);
  const int naming_side = sources[0].table->has_header ? 0 : 1;
  for (const Coordinate& columns : coordinates) input.columns.push_back(columns[naming_side]->name);

  const bool one_support = tables.size() == 1 && options.by.empty();
  std::array<Vector, 2> weights;
  for (int side = 0; side < 2; ++side) {
    Source& source = sources[side];
    std::vector<const Column*> used;
    used.reserve(coordinates.size() + 2);
    for (const Coordinate& columns : coordinates) used.push_back(columns[side]);
    if (source.weights != nullptr) used.push_back(source.weights);
    if (one_support) used.push_back(sources[1 - side].weights);
    const Index dropped = drop_incomplete(source, used);
    weights[side] = weights_of(source);
    input.groups[side] = {one_support ? source.weights->name : source.name, weights[side].size(),
                          dropped};
  }

  const Index size = weights[0].size() + (one_support ? 0 : weights[1].size());
  Samples& samples = input.samples;
  samples = {large_matrix(size, std::ssize(coordinates)), Vector::Zero(size), Vector::Zero(size)};
  samples.r.head(weights[0].size()) = weights[0];
  samples.s.tail(weights[1].size()) = weights[1];
  parallel_for(samples.points.cols(), [&](Index j) {
    double* out = samples.points.col(j).data();
    for (int side = 0; side < (one_support ? 1 : 2); ++side) {
      const std::span numbers = coordinates[j][side]->numbers;
      const std::vector<Index>& rows = sources[side].rows;
      out = rows.size() == numbers.size()
                ? std::ranges::copy(numbers, out).out
                : std::ranges::transform(rows, out, [&](Index row) { return numbers[row]; }).out;
    }
  });
  return input;
}

Input read_input(const InputOptions& options, const Ranks& ranks) {
  check_form(options.paths.size(), options);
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
  return select_input(tables, options);
}

void read_projections(const std::string& path, const std::vector<std::string>& coordinates,
                      DistanceOptions& options, const TableFormat& format, const Ranks& ranks) {
  const Table table = parse_table(read_text(path, ranks), format);
  const Source source{table.name, &table, all_rows(table), table.find("weight")};
  std::vector<Input::Ignored> ignored;
  std::vector<const Column*> columns;
  for (const Coordinate& both : choose_coordinates({source, source}, {}, ignored)) {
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
  options.projection_weights = weights_of(source);
}

}  // namespace pwinfer
