#pragma once

#include "io/table/table.hpp"

namespace pwinfer {

/// The two samples in one or two tables. The options' paths are not used.
Input select_input(std::span<const Table> tables, const InputOptions& options);

}  // namespace pwinfer
