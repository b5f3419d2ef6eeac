// The tests, and the paper's intervals. Their arguments must outlive a plan.
#pragma once

#include "inference/gauge.hpp"
#include "pwinfer/compare.hpp"
#include "resampling/design.hpp"

namespace pwinfer {

Later<TestResult> plan_permutations(Agenda& agenda, const Gauge& gauge, const Moves& relabellings,
                                    Sizes sizes);

/// The `bootstrap` or `limit` test.
Later<TestResult> plan_papers_test(Agenda& agenda, const Distance& distance, const Design& design,
                                   const InferenceOptions& options, std::uint64_t seed);

/// The `bootstrap`, `limit` or `percentile` interval.
Later<Interval> plan_papers_interval(Agenda& agenda, const Distance& distance, const Design& design,
                                     const InferenceOptions& options, std::uint64_t seed);

}  // namespace pwinfer
