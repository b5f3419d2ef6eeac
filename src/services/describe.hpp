#pragma once

#include "pwinfer/compare.hpp"
#include "pwinfer/description.hpp"

namespace pwinfer {

/// `moved` is how far bins moved the points.
Description describe(const DataSet& data, const CompareOptions& options, const Estimate& estimate,
                     double moved);
Description describe(const DataSet& data, const CompareOptions& options, Comparison result);

}  // namespace pwinfer
