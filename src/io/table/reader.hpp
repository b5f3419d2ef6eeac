#pragma once

#include "io/text.hpp"
#include "pwinfer/input.hpp"

namespace pwinfer {

/// The column `by` keeps the spelling of every cell.
Table parse_table(const TextFile& file, const TableFormat& format, const std::string& by = "");

}  // namespace pwinfer
