#pragma once

#include "resampling/design.hpp"

namespace pwinfer {

/// How far a distance could be from its estimate.
struct Allowance {
  double below = 0;
  double above = 0;
};

/// The allowance for mass that no resample can see.
///
/// A sample of n rows misses a mass of about 3.7 / n with probability 2.5%. That mass is tried, in
/// each sample, at the far points of the space and beyond each sample's end. `points` stand for the
/// design's, and `units` are those that its resamples move.
Allowance unseen_mass_allowance(const Matrix& points, const Design& design, const Parts& units,
                                const DistanceOptions& options, double value, double level);

}  // namespace pwinfer
