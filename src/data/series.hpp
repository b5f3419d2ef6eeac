#pragma once

#include "data/units.hpp"

namespace pwinfer {

/// Makes blocks of rows that follow one another in time the units. Where the groups' times overlap,
/// a block has the rows of both. `units` must hold every row, in order.
void cut_into_blocks(const DataSet& data, const DesignOptions& options, Units& units);

/// How many rows' worth of variance is lost where a series is cut: 2 sum k rho_k / (1 + 2 sum
/// rho_k) for autocorrelations rho_k, in the column where that is most. It is 0 if no correlation
/// shows.
double serial_memory(const Points& points, const Order& in_time);

}  // namespace pwinfer
