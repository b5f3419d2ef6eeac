#pragma once

#include <variant>

#include "core/sort.hpp"
#include "pwinfer/data.hpp"

namespace pwinfer {

/// Numbers match by value, and come before words.
using Label = std::variant<double, std::string>;

/// One column of labels, over the rows of the first group and then those of the second.
struct Labels {
  /// Throws an InputError, which names the row, if a label is missing.
  Labels(const DataSet& data, const std::string& name);

  /// Such as "school 'North'".
  [[nodiscard]] std::string named(Index code) const;

  std::string column;
  std::vector<Label> values;  ///< distinct and ascending, so the order of the rows has no effect
  Order codes;                ///< each row's place among them
};

/// That column of the group's labels. Throws an InputError unless it has a cell for each row.
const Column& label_column(const Group& group, const std::string& name);

/// Such as "x.csv, line 7", for a row that is counted over both groups.
std::string line_of(const DataSet& data, Index row);

}  // namespace pwinfer
