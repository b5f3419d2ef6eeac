#pragma once

#include "pwinfer/record.hpp"

namespace pwinfer {

/// An aligned table, under a line with the parameters that all cells share.
std::string summary_text(const Summary& summary);
std::string summary_csv(const Summary& summary);
std::string summary_json(const Summary& summary);

}  // namespace pwinfer
