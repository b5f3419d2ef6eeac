#pragma once

#include "pwinfer/types.hpp"

namespace pwinfer {

/// The order statistics of B replicates that each leave (1 - level) / 2 outside.
struct Tails {
  Tails(Vector replicates, double level);

  /// How many replicates lie at or beyond each. Throws an InputError if B is too small for one.
  static Index depth(Index count, double level);
  static bool exist(Index count, double level);

  double low;
  double high;
};

/// The number of standard errors on each side of a normal interval.
double normal_quantile(double level);

}  // namespace pwinfer
