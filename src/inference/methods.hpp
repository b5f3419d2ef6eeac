// Every test and interval, written once against distances and designs. Both must outlive a plan.
#pragma once

#include "inference/agenda.hpp"
#include "pwinfer/compare.hpp"
#include "resampling/design.hpp"

namespace pwinfer {

/// The method must not be `none` or `combined`.
Later<TestResult> plan_test(Agenda& agenda, const Distance& distance, const Design& design,
                            const InferenceOptions& options, std::uint64_t seed);

/// Only the slope interval uses the `permutations`, which may be null, and `execution`, for the
/// further draws that it needs near a distance of 0.
Later<Interval> plan_interval(Agenda& agenda, const Distance& distance, const Design& design,
                              const InferenceOptions& options, std::uint64_t seed,
                              const Later<TestResult>& permutations, const Execution& execution);

}  // namespace pwinfer
