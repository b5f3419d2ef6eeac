#pragma once

#include "pwinfer/compare.hpp"
#include "pwinfer/study.hpp"

namespace pwinfer {

/// Writes a comparison, with its data and every replicate, as a result with one cell.
void write_comparison(const RunOptions& target, const Comparison& result,
                      const CompareOptions& options, const std::vector<std::string>& columns,
                      const Ranks& ranks, double seconds);

/// Throws an InputError if the path cannot be written, or holds a file that may not be replaced.
void check_output(const RunOptions& target);

}  // namespace pwinfer
