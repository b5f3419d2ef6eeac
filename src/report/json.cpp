#include <nlohmann/json.hpp>

#include "pwinfer/report.hpp"

namespace pwinfer {
namespace {

using Json = nlohmann::ordered_json;

struct ToJson {
  Json operator()(std::monostate /*null*/) const { return {}; }
  Json operator()(const Vector& numbers) const {
    return std::vector(numbers.begin(), numbers.end());
  }
  Json operator()(const Matrix& numbers) const {
    Json rows;
    for (const auto row : numbers.rowwise()) rows.push_back(std::vector(row.begin(), row.end()));
    return rows;
  }
  Json operator()(const List& items) const {
    Json list = Json::array();
    for (const Item& item : items) list.push_back(item.visit(*this));
    return list;
  }
  // Names are distinct, so appending saves a search for each.
  Json operator()(const Description& description) const {
    Json::object_t object;
    for (const Field& field : description.fields) {
      if (field.is_listed) object.emplace_back(field.name, field.item.visit(*this));
    }
    return object;
  }
  Json operator()(const auto& scalar) const { return scalar; }
};

Description described(const Record& record) {
  Description description;
  for (const auto& entry : record)
    std::visit([&](const auto& value) { description.add(entry.first, value); }, entry.second);
  return description;
}

}  // namespace

std::string to_json(const Description& result) {
  return ToJson()(result).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_json(const Summary& summary) {
  Description all = described(summary.attributes);
  List rows;
  for (const Record& row : summary.rows) rows.emplace_back(described(row));
  if (!rows.empty()) all.add("summary", std::move(rows));
  return to_json(all);
}

}  // namespace pwinfer
