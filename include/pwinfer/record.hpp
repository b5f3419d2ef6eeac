#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "pwinfer/types.hpp"

namespace pwinfer {

using Value = std::variant<Index, double, std::string>;

/// Named values, in order.
using Record = std::vector<std::pair<std::string, Value>>;

/// The value of that name, or null.
inline const Value* find(const Record& record, std::string_view name) {
  const auto entry = std::ranges::find(record, name, &Record::value_type::first);
  return entry == record.end() ? nullptr : &entry->second;
}

/// What a result file says of itself, and a row of parameters and results for each cell.
struct Summary {
  Record attributes;
  std::vector<Record> rows;
};

}  // namespace pwinfer
