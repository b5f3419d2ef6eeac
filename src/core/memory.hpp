#pragma once

#include <string_view>

#include "pwinfer/types.hpp"

namespace pwinfer {

/// Throws an InputError that gives the size and the `advice`, unless `bytes` fit the machine.
void require_memory(double bytes, std::string_view what, std::string_view advice);

/// Asks for huge pages under a large, untouched allocation. Its first touch is then far cheaper.
void prefer_huge_pages(void* data, std::size_t bytes);

/// An uninitialised matrix with that advice.
Matrix large_matrix(Index rows, Index columns);

/// The memory that this process holds now.
double resident_bytes();

}  // namespace pwinfer
