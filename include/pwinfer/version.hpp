#pragma once

#include "pwinfer/record.hpp"

namespace pwinfer {

std::string version();

/// What the numbers depend on besides the input: the versions of the program and its libraries,
/// the commit, the compiler and the instruction set in use.
Record build_facts();

}  // namespace pwinfer
