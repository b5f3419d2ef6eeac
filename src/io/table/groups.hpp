#pragma once

#include "io/table/table.hpp"

namespace pwinfer {

/// Where one of the two samples comes from.
struct Source {
  std::string name;
  const Table* table = nullptr;
  std::vector<Index> rows;
  const Column* weights = nullptr;  ///< null when each row counts once
};

/// The rows of two groups. `wanted` may be empty when the column has only two labels. Numbers
/// match by value, and words in any letter case unless that is all that tells the two apart.
/// Adds a note for the rows that belong to neither.
std::array<Source, 2> split_groups(const Table& table, const Column& by,
                                   std::vector<std::string> wanted,
                                   std::vector<std::string>& notes);

}  // namespace pwinfer
