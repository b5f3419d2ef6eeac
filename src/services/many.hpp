#pragma once

#include "pwinfer/description.hpp"
#include "services/pair_list.hpp"

namespace pwinfer {

/// Makes the comparisons as one job of the scheduler. Only rank 0 gets the answer.
Description compare_many(const PairList& list, const Execution& execution);

/// From each pair's packed outcome, a row for each.
Description describe(const PairList& list, const Matrix& outcomes);

}  // namespace pwinfer
