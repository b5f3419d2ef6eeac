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

/// The share of the replicates and the observed value together that reach `least`.
inline double p_value_among(const Eigen::Ref<const Vector>& null, double least) {
  return static_cast<double>(1 + (null.array() >= least).count()) /
         static_cast<double>(null.size() + 1);
}

/// The number of standard errors on each side of a normal interval.
double normal_quantile(double level);

}  // namespace pwinfer
