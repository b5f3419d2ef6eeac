#pragma once

#include "pwinfer/compare.hpp"

namespace pwinfer {

/// What only a person who reads the result needs. A calibration leaves it out, and changes no
/// other number.
enum class Audience { person, calibration };

Comparison compare(const DataSet& data, const CompareOptions& options, Audience audience,
                   const Execution& execution);

}  // namespace pwinfer
