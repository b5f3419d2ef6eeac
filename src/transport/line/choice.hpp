// Which solver takes which problems on a line. The choice depends on the problems alone, so results
// are the same on any threads and ranks. docs/methods.md has what each solver gains.
#pragma once

#include "pwinfer/samples.hpp"

namespace pwinfer {

enum class LineSolver {
  merge,  ///< any problems
  band,   ///< batches where `band_suits`
  walk,   ///< derivatives at one pair, for a plain order and directions that fill no empty cell
  ranks,  ///< costs of a plain order, if the weights turn out to be Counts, and otherwise `merge`
};

/// For one cost on lines that hold that many `directions`: `ranks` or `merge`.
LineSolver solver_for_pair(double p, Index directions);

/// For the arguments of LineProblems: any but `ranks`.
LineSolver solver_for_batch(double p, Index directions, const Batch& r, const Batch& s,
                            const Batch& g, const Batch& h);

/// For resamples of about those sizes. `band` leaves the choice to each batch of them.
LineSolver solver_for_resamples(double p, Index directions, Index points, Sizes sizes);

bool band_suits(Index points, double p);

/// Whether a sample has few enough observations to be matched by rank.
bool ranks_suit(Index points, Index observations);

}  // namespace pwinfer
