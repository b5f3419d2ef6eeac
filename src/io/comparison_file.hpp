#pragma once

#include "io/result_file.hpp"
#include "pwinfer/compare.hpp"

namespace pwinfer {

/// Writes a comparison, with its data and every replicate, as a result with one cell.
void write_comparison(ResultWriter& writer, const Comparison& result, const CompareOptions& options,
                      const std::vector<std::string>& columns, const Ranks& ranks, double seconds);

}  // namespace pwinfer
