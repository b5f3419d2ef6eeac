#pragma once

#include <vector>

#include "io/text.hpp"
#include "pwinfer/input.hpp"

namespace pwinfer {

/// The shape of a table, as its first records show it.
struct Layout {
  char separator = ',';
  Index title_records = 0;  ///< above the header, or above the data if there is no header
  bool has_header = false;
  std::vector<std::string> names;  ///< one for each column; "1", "2", ... with no header
};

/// Throws an InputError where the table could be read in two ways.
Layout detect_layout(const TextFile& file, const TableFormat& format);

}  // namespace pwinfer
