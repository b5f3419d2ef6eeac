#pragma once

#include "pwinfer/table.hpp"

namespace pwinfer {

/// Where a group comes from.
struct Source {
  std::string name;
  const Table* table = nullptr;
  std::vector<Index> rows;
  const Column* weights = nullptr;  ///< null when each row counts once
  std::size_t origin = 0;           ///< the source that it is a share of

  static Source whole(const Table& table);

  /// The weights of its rows, which must have some mass and none negative. Empty without a column.
  [[nodiscard]] Vector checked_weights() const;
};

/// The rows of the `wanted` groups, or else of all. An exact spelling wins. Otherwise numbers match
/// by value and words in any letter case. Adds notes for such merges, and for the rows left out.
std::vector<Source> split_groups(const Table& table, const Column& by,
                                 const std::vector<std::string>& wanted,
                                 std::vector<std::string>& notes);

/// The rows with one value of a column, from each source that has any.
struct Share {
  std::string label;
  std::vector<Source> sources;
};

std::vector<Share> split_sources(std::span<const Source> sources, const std::string& column,
                                 std::vector<std::string>& notes);

}  // namespace pwinfer
