#pragma once

#include <string>

namespace pwinfer {

/// Names the numbers that this process computes, as in "0.1.0 on AVX2 (5f3c09aa)". The hash covers
/// the library's source, its compiler and libraries, and the system's mathematical functions.
std::string build_signature();

/// The instruction set that a signature names.
std::string instruction_set_of(const std::string& signature);

}  // namespace pwinfer
