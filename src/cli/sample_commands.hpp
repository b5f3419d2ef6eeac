#pragma once

#include "cli/arguments.hpp"

namespace pwinfer {

/// Returns the report.
std::string distance_command(const Arguments& arguments, const Execution& execution);

}  // namespace pwinfer
