#pragma once

#include "pwinfer/compare.hpp"
#include "resampling/design.hpp"

namespace pwinfer {

/// All that takes the distance's own draws. Sets the result's interval, permutations and noise,
/// from its estimate. Returns the distance's test by `method`, which must not be `combined`.
std::optional<TestResult> resample_distance(const Design& design, const CompareOptions& options,
                                            TestMethod method, const Execution& execution,
                                            Comparison& result);

}  // namespace pwinfer
