#pragma once

#include "pwinfer/compare.hpp"

namespace pwinfer {

/// Sets the frame in which the result's samples differ, and their positions along it.
void locate(Comparison& result, const DistanceOptions& options, const Execution& execution);

}  // namespace pwinfer
