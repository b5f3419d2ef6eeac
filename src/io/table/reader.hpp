#pragma once

#include "io/text.hpp"
#include "pwinfer/input.hpp"

namespace pwinfer {

/// The columns that `labels` names keep the spelling of every cell.
Table parse_table(const TextFile& file, const TableFormat& format,
                  const std::vector<std::string>& labels = {});

}  // namespace pwinfer
