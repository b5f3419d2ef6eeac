#pragma once

#include "io/text.hpp"
#include "pwinfer/input.hpp"

namespace pwinfer {

Table parse_table(const TextFile& file, const TableFormat& format);

}  // namespace pwinfer
