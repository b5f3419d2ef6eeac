#pragma once

#include "data/groups.hpp"
#include "pwinfer/data.hpp"

namespace pwinfer {

/// One column, in the first table and in the last. Either may lack it.
struct Variable {
  std::array<const Column*, 2> columns{};
  std::string name;
  Kind kind = Kind::measurement;
  bool is_named = false;  ///< by --columns, which makes it a coordinate
  std::string left_out;   ///< the option that does so

  /// Its column for one of the sources.
  [[nodiscard]] const Column* in(std::span<const Source> sources, std::size_t source) const {
    return columns[sources[source].table == sources[0].table ? 0 : 1];
  }
};

/// Matches the tables' columns, apart from those for the weights, the groups and the design.
std::vector<Variable> match_columns(std::span<const Source> sources, const Selection& selection);

/// A variable's distinct values in the first `most_rows` of each source.
struct Levels {
  Levels(const Variable& variable, std::span<const Source> sources,
         Index most_rows = limits::points);

  [[nodiscard]] Index size() const { return std::ssize(counts); }
  [[nodiscard]] std::string name(Index level) const;

  std::vector<std::vector<std::int32_t>> codes;  ///< for each source's rows; -1 where it is missing
  /// How a level's rows fall into the sources.
  struct Count {
    Index rows = 0;
    Index sources = 0;
    Index last_source = -1;
    Index in_last = 0;
    Index most_in_one = 0;
  };
  std::vector<Count> counts;
  std::vector<std::pair<const Column*, Index>> examples;  ///< a cell with each level
};

}  // namespace pwinfer
