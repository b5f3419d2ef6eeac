#pragma once

#include "study/cell_result.hpp"

namespace pwinfer {

/// Computes the cells in order, and hands each to `store` on rank 0.
void run_cells(const Study& study, const Execution& execution,
               const std::function<void(const CellResult&)>& store);

}  // namespace pwinfer
