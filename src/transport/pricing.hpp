// The network simplex's searches for an entering arc. `potentials` run along a row and are padded
// with minus infinity, which also marks the columns to skip.
#pragma once

#include <span>

#include "transport/costs.hpp"

namespace pwinfer {

struct Cheapest {
  int column;
  double reduced_cost;
};

/// The least of costs[j] - potentials[j] along a row.
Cheapest cheapest_in_row(const double* costs, const double* potentials, Index stride);

/// The least of C_ij - offsets[i] - potentials[j] over the listed rows.
Cheapest cheapest_in_rows(const PaddedMatrix& costs, std::span<const int> rows,
                          const double* offsets, const double* potentials);

}  // namespace pwinfer
