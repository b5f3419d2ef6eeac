#include "conversions.hpp"

#include <pybind11/eigen.h>
#include <pybind11/stl.h>

namespace py = pybind11;

namespace pwinfer {
namespace {

template <class Array>
Array array_in(const py::dict& arrays, const char* name) {
  return arrays.contains(name) ? arrays[name].cast<Array>() : Array();
}

// A column is a name with numbers, or with indices into its labels, and then its declared type.
Table table_from(const py::handle& columns, const char* name) {
  Table table{name};
  for (const py::handle column : columns) {
    auto [title, numbers, labels, type] =
        column.cast<std::tuple<std::string, py::array_t<double, py::array::c_style>, py::object,
                               std::string>>();
    const std::span values(numbers.data(), numbers.size());
    if (labels.is_none()) {
      table.add_numbers(std::move(title), values);
    } else {
      table.add_labels(std::move(title), values, labels.cast<std::vector<std::string>>());
    }
    if (!type.empty())
      table.columns.back().type = type == "time" ? Column::Type::time : Column::Type::category;
  }
  return table;
}

// As JSON would have it.
struct ToPython {
  py::object operator()(std::monostate /*null*/) const { return py::none(); }
  py::object operator()(double number) const {
    return std::isinf(number) ? py::object(py::none()) : py::float_(number);
  }
  py::object operator()(const Matrix& numbers) const { return py::cast(numbers).attr("tolist")(); }
  py::object operator()(const List& items) const {
    py::list list;
    for (const Item& item : items) list.append(item.visit(*this));
    return list;
  }
  py::object operator()(const Description& description) const {
    py::dict fields;
    for (const Field& field : description.fields) {
      if (field.is_listed) fields[py::str(field.name)] = field.item.visit(*this);
    }
    return fields;
  }
  py::object operator()(const auto& other) const { return py::cast(other); }
};

}  // namespace

Request request_from(const py::dict& words, const py::dict& arrays) {
  Request request;
  for (const Option& option : options_of(request)) {
    if (!words.contains(option.name)) continue;
    try {
      option.set(words[option.name].cast<std::vector<std::string>>());
    } catch (const InputError& error) {
      throw InputError(option.keyword() + ": " + error.what());
    }
  }
  request.options.distance.projections = array_in<Matrix>(arrays, "projections");
  request.options.distance.projection_weights = array_in<Vector>(arrays, "projection_weights");
  return request;
}

DataSet data_from(const py::dict& arrays, const Request& request, Scope command) {
  if (!arrays.contains("tables")) {
    DataSet data =
        data_view(arrays["x"].cast<Points>(), arrays["y"].cast<Points>(),
                  array_in<Vector>(arrays, "x_weights"), array_in<Vector>(arrays, "y_weights"));
    auto group = data.groups.begin();
    for (const py::handle columns : array_in<py::list>(arrays, "labels"))
      (group++)->labels = table_from(columns, "");
    return data;
  }
  std::vector<Table> tables;
  for (const py::handle columns : arrays["tables"])
    tables.push_back(table_from(columns, tables.empty() ? "x" : "y"));
  return services::select(std::move(tables), request, command);
}

py::tuple to_python(Description result) {
  const py::object details = ToPython()(result);
  py::dict arrays;
  for (Field& field : result.fields) {
    if (field.storage == Storage::none || std::holds_alternative<Matrix>(field.item)) continue;
    const py::str name(field.stored_name);
    if (auto* numbers = std::get_if<Vector>(&field.item)) {
      arrays[name] = std::move(*numbers);
    } else if (const auto* number = std::get_if<double>(&field.item)) {
      arrays[name] = *number;
    } else if (field.item) {
      arrays[name] = field.item.visit(ToPython());
    }
  }
  return py::make_tuple(details, arrays);
}

}  // namespace pwinfer
