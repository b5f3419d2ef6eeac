// What inference needs to know of a distance, beyond its values and derivatives.
#pragma once

#include "pwinfer/distance.hpp"

namespace pwinfer {

/// Whether a solve holds a matrix of costs. Its bias then falls slowly with the sample's size.
inline bool is_dense(const DistanceOptions& options) {
  return options.k > 1 || options.lambda > 0 || options.name == DistanceName::wasserstein;
}

/// Whether it is a plain average over lines, with nothing fitted to the samples but their order.
inline bool is_sliced(const DistanceOptions& options, Index dimension) {
  return options.lambda == 0 && (dimension == 1 || (is_integral(options.name) && options.k == 1));
}

/// Whether it is least, and zero, at r = s. If not, permuting it would miss plain differences.
inline bool is_least_at_equality(const DistanceOptions& options) { return options.lambda == 0; }

/// The same distance as each of many resamples can afford it.
DistanceOptions for_resampling(DistanceOptions options);

/// That one, without what keeps it from being least at r = s.
DistanceOptions for_testing(DistanceOptions options);

/// A sliced distance that is at most `factor` times another.
struct Minorant {
  DistanceOptions options;
  double factor = 1;
};

Minorant on_lines(const DistanceOptions& options, Index dimension);

}  // namespace pwinfer
