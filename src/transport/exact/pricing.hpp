// The network simplex's searches for an entering arc. `potentials` run along a row and are padded
// with minus infinity, which also marks the columns to skip.
#pragma once

#include <array>
#include <span>

#include "transport/costs.hpp"

namespace pwinfer {

struct Cheapest {
  int column;
  double reduced_cost;
};

/// A few of a row's cheap arcs, which are worth another look after the potentials have moved.
struct Shortlist {
  std::array<int, 8> columns;
  std::array<double, 8> costs;
};

/// The least of costs[j] - potentials[j] along a row. `shortlist` gets each SIMD lane's least.
Cheapest cheapest_in_row(const double* costs, const double* potentials, Index stride,
                         Shortlist* shortlist = nullptr);

Cheapest cheapest_in(const Shortlist& shortlist, const double* potentials);

/// The least of C_ij - offsets[i] - potentials[j] over the listed rows.
Cheapest cheapest_in_rows(const PaddedMatrix& costs, std::span<const int> rows,
                          const double* offsets, const double* potentials);

}  // namespace pwinfer
