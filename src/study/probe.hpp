#pragma once

#include <string>

namespace pwinfer {

/// Names what this build draws on this machine: its version, its instruction set, and a hash of a
/// few small runs through every sampler and solver.
std::string build_signature();

}  // namespace pwinfer
