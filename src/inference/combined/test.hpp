// One exact permutation test over many lines. docs/the-test.md describes it.
#pragma once

#include "pwinfer/compare.hpp"
#include "resampling/design.hpp"

namespace pwinfer {

struct CombinedTest {
  TestResult test;
  std::vector<ColumnTest> columns;  ///< without their distances
  Evidence evidence = Evidence::shifts;
  Vector direction;
};

/// `real` are the design's relabellings. A `distance`'s permutation test, on the same draws, joins
/// as a member. It may be null. `marks` is empty if all the columns are complete measurements.
CombinedTest combined_test(const Design& design, const Moves& real, std::span<const Mark> marks,
                           std::uint64_t seed, const TestResult* distance,
                           const Execution& execution);

}  // namespace pwinfer
