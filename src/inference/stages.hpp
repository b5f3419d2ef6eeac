#pragma once

#include "pwinfer/compare.hpp"

namespace pwinfer {

/// Runs a test with ever more draws while its p-value stays small, and returns the last result.
/// Without `options.stages_seed` it runs once, with `resamples` draws from `seed`.
///
/// A stage that goes on hands its p-value's range, from 0 to its threshold, to the next. The result
/// can thus be at most x only if the one stage whose range holds x says so, and is a valid p-value.
/// Where the later stages are long, they share their range with `bound`, a valid p-value that may
/// spare them. That may be null.
TestResult test_in_stages(const InferenceOptions& options, std::uint64_t seed,
                          const std::function<TestResult(Draws)>& test,
                          const std::function<double()>& bound);

}  // namespace pwinfer
