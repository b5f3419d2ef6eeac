#pragma once

#include "inference/slope.hpp"

namespace pwinfer {

/// From the tests of the tested coordinates to one for each column of the table, with its size. A
/// significant column gets the slope interval that it would get alone, unless `draws` is null.
/// `tested` is the combined test's design.
std::vector<ColumnTest> measure_columns(const std::vector<ColumnTest>& of_coordinates,
                                        const DataSet& data, const Design& design,
                                        const Design& tested, const SlopeDraws* draws,
                                        const CompareOptions& options, const Execution& execution);

/// Gives each column its verdict on the margin, and returns the worst. All must have intervals.
Verdict judge(std::span<ColumnTest> columns, const InferenceOptions& options);

}  // namespace pwinfer
