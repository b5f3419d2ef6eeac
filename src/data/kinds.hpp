// What each column means, and the design that the columns show. docs/tables.md has these rules.
#pragma once

#include "data/variables.hpp"

namespace pwinfer {

/// Whether a column holds numbers and is no row index, by its own table alone.
bool is_numeric(const Table& table, const Column& column);

/// What the unit columns show. A series shows only in the measurements, later.
struct ShownDesign {
  std::optional<DesignOptions> options;
  std::string reason;
  std::string doubt;
};

/// Sets each variable's kind.
ShownDesign decide_kinds(std::span<const Source> sources, const Selection& selection,
                         std::vector<Variable>& variables);

}  // namespace pwinfer
