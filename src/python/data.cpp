#include "python/data.hpp"

#include <pybind11/eigen.h>
#include <pybind11/stl.h>

#include <numeric>

#include "io/input.hpp"
#include "io/table/cell.hpp"

namespace py = pybind11;

namespace pwinfer {
namespace {

template <class T>
void read(const py::dict& keywords, const char* name, T& target) {
  if (!keywords.contains(name) || keywords[name].is_none()) return;
  try {
    if constexpr (std::is_enum_v<T>) {
      target = named<T>(keywords[name].cast<std::string>());
    } else {
      target = keywords[name].cast<T>();
    }
  } catch (const py::cast_error&) {
    throw InputError(std::string(name) + " cannot be " + std::string(py::repr(keywords[name])));
  }
}

// A column arrives as numbers, or as codes into its distinct labels with -1 for a missing one.
// The keywords keep the numbers alive.
Column column_from(const py::tuple& given, Table& table) {
  const auto values = given[1].cast<Eigen::Ref<const Vector>>();
  Column column{given[0].cast<std::string>(),
                {values.data(), static_cast<std::size_t>(values.size())}};
  if (!given[2].is_none()) {
    column.words = given[2].cast<std::vector<std::string>>();
    std::vector<ParsedCell> labels{{Notation::missing, NAN}};
    for (const std::string& word : column.words) labels.push_back(parse_cell(word, Decimal::point));
    Matrix& numbers = *table.storage.emplace_back(std::make_shared<Matrix>(values));
    for (double& entry : numbers.reshaped()) {
      const auto code = static_cast<std::uint32_t>(entry + 1);
      entry = labels.at(code).value;
      column.codes.push_back(labels[code].notation == Notation::word ? code : 0);
    }
    column.numbers = column_of(numbers, 0);
  }
  column.word_count = std::ranges::count_if(column.codes, std::identity());
  column.number_count =
      std::ranges::count_if(column.numbers, [](double x) { return !std::isnan(x); });
  return column;
}

Request request_from_tables(const py::dict& keywords) {
  std::vector<Table> tables;
  for (const py::handle columns : keywords["tables"]) {
    Table& table = tables.emplace_back(Table{tables.empty() ? "x" : "y", true});
    for (const py::handle column : columns)
      table.columns.push_back(column_from(column.cast<py::tuple>(), table));
    table.lines.resize(table.columns.at(0).numbers.size());
    std::iota(table.lines.begin(), table.lines.end(), 1);
  }
  InputOptions options;
  read(keywords, "weights", options.weights);
  read(keywords, "by", options.by);
  read(keywords, "groups", options.groups);
  read(keywords, "columns", options.columns);
  read(keywords, "exclude", options.exclude);
  Request request{select_input(tables, options)};
  request.samples = SampleView::of(request.input.samples);
  return request;
}

// The keywords keep the arrays alive.
Request request_from_arrays(const py::dict& keywords) {
  Vector x_weights;
  Vector y_weights;
  read(keywords, "x_weights", x_weights);
  read(keywords, "y_weights", y_weights);
  const auto x = keywords["x"].cast<Points>();
  const auto y = keywords["y"].cast<Points>();
  Request request{.input{.groups{{{"x", x.rows()}, {"y", y.rows()}}}},
                  .samples = SampleView::of(x, y, x_weights, y_weights)};
  for (Index j = 1; j <= x.cols(); ++j) request.input.columns.push_back(std::to_string(j));
  return request;
}

}  // namespace

Request request_from(const py::dict& keywords) {
  Request request =
      keywords.contains("tables") ? request_from_tables(keywords) : request_from_arrays(keywords);
  request.weighted = keywords.contains("weights") || keywords.contains("x_weights") ||
                     keywords.contains("y_weights");
  auto& [preparation, distance, inference] = request.options;
  if (keywords.contains("scale")) read(keywords, "scale", preparation.scale.emplace());
  std::optional<std::pair<Index, Index>> sizes;
  read(keywords, "sizes", sizes);
  if (sizes) preparation.sizes = {sizes->first, sizes->second};
  read(keywords, "bins", preparation.bins);
  read(keywords, "distance", distance.name);
  read(keywords, "p", distance.p);
  read(keywords, "k", distance.k);
  read(keywords, "lambda_", distance.lambda);
  read(keywords, "n_projections", distance.n_projections);
  read(keywords, "projections", distance.projections);
  read(keywords, "projection_weights", distance.projection_weights);
  read(keywords, "seed", distance.seed);
  read(keywords, "test", inference.test);
  read(keywords, "interval", inference.interval);
  read(keywords, "resamples", inference.resamples);
  read(keywords, "resample_exponent", inference.resample_exponent);
  read(keywords, "level", inference.level);
  validate(distance, request.samples.points.cols());
  return request;
}

}  // namespace pwinfer
