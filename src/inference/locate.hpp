#pragma once

#include "pwinfer/compare.hpp"

namespace pwinfer {

/// Sets the comparison's frame and positions, from its weights on those points and its estimate. A
/// direction that is no part of the report gets a rough search.
void locate(Comparison& result, const Matrix& points, const DistanceOptions& options,
            bool is_reported, const Execution& execution);

}  // namespace pwinfer
