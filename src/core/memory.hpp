#pragma once

#include <string_view>

namespace pwinfer {

/// Throws an InputError that gives the size and the `advice`, unless `bytes` fit the machine.
void require_memory(double bytes, std::string_view what, std::string_view advice);

/// The memory that this process holds now.
double resident_bytes();

}  // namespace pwinfer
