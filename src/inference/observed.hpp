#pragma once

#include "pwinfer/laws.hpp"

namespace pwinfer {

/// The totals of whole counts. Throws an InputError for other weights.
Sizes sizes_of(const Vector& r, const Vector& s);

/// Counts as every test and interval needs them.
struct Observed {
  Observed(const Distance& distance, const Samples& samples);

  Sizes sizes;
  Vector r;
  Vector s;
  double value = 0;
};

/// The order statistics of B replicates that each leave (1 - level) / 2 outside.
struct Tails {
  Tails(Vector replicates, double level);

  /// How many replicates lie at or beyond each. Throws an InputError if B is too small for one.
  static Index depth(Index count, double level);

  double low;
  double high;
};

/// The number of standard errors on each side of a normal interval.
double normal_quantile(double level);

/// Whether more than half of the observed points were seen only once.
bool is_mostly_singletons(const Samples& samples);

}  // namespace pwinfer
