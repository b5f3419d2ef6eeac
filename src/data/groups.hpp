#pragma once

#include "pwinfer/table.hpp"

namespace pwinfer {

/// Where a group comes from.
struct Source {
  std::string name;
  const Table* table = nullptr;
  std::vector<Index> rows;
  const Column* weights = nullptr;  ///< null when each row counts once

  static Source whole(const Table& table);

  /// The weights of its rows, which must have some mass and none negative. Empty without a column.
  [[nodiscard]] Vector checked_weights() const;
};

/// The rows of the `wanted` groups, or else of all. An exact spelling wins. Otherwise numbers match
/// by value and words in any letter case. Adds notes for such merges, and for the rows left out.
std::vector<Source> split_groups(const Table& table, const Column& by,
                                 const std::vector<std::string>& wanted,
                                 std::vector<std::string>& notes);

}  // namespace pwinfer
