#pragma once

#include "cli/arguments.hpp"

namespace pwinfer {

/// Each returns its report.
std::string compare_command(const Arguments& arguments, const Execution& execution);
std::string distance_command(const Arguments& arguments, const Execution& execution);

}  // namespace pwinfer
