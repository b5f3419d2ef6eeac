#pragma once

#include "inference/slope.hpp"

namespace pwinfer {

/// All that takes the distance's own draws. Sets the result's interval, permutations and noise,
/// from its estimate. Returns the distance's test by `method`, which must not be `combined`.
/// `relabellings` are a permutation test's, and `draws` the slope interval's; either may be null.
std::optional<TestResult> resample_distance(const Design& design, const CompareOptions& options,
                                            TestMethod method, const Moves* relabellings,
                                            const SlopeDraws* draws, const Execution& execution,
                                            Comparison& result);

}  // namespace pwinfer
