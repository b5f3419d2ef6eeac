#pragma once

#include "pwinfer/compare.hpp"
#include "resampling/design.hpp"

namespace pwinfer {

/// From the tests of the tested coordinates to one for each column of the table, with its size. A
/// significant column gets the interval that it would get alone. `tested` is the combined test's
/// design.
std::vector<ColumnTest> measure_columns(const std::vector<ColumnTest>& of_coordinates,
                                        const DataSet& data, const Design& design,
                                        const Design& tested, const CompareOptions& options,
                                        const Execution& execution);

}  // namespace pwinfer
