// The tests that relabel: the combined test, and the distance's own where it runs alone.
#pragma once

#include "inference/combined/test.hpp"

namespace pwinfer {

/// Whether the distance is a member of the combined test.
inline bool distance_joins(const CompareOptions& options) {
  return options.inference.test == TestMethod::combined &&
         (options.inference.sliced_joins || options.distance.name != DistanceName::sliced);
}

/// Those of rows, or of blocks where the rows are many and the statistic can be had from cells.
Moves relabellings_for(const Design& design, const CompareOptions& options, Draws draws);

/// The distance's permutation test, with the relabellings that it took.
struct OwnTest {
  Moves relabellings;
  TestResult result;
};

/// The combined or the permutation test of `tested`, which is the design of `data.tested` if there
/// is one. `own` saves permuting the distance, and may be null.
CombinedTest test_by_relabelling(const DataSet& data, const Design& tested, const OwnTest* own,
                                 const CompareOptions& options, const Execution& execution);

}  // namespace pwinfer
