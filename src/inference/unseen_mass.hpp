#pragma once

#include "resampling/design.hpp"

namespace pwinfer {

/// The most mass that so many rows miss with probability (1 - level) / 2: about 3.7 / rows at 95%.
inline double unseen_mass(double rows, double level) {
  return -std::expm1(std::log((1 - level) / 2) / rows);
}

/// How far a distance could be from its estimate.
struct Allowance {
  double below = 0;
  double above = 0;
};

/// The allowance for mass that no resample can see.
///
/// That mass is tried, in
/// each sample, at the far points of the space and beyond each sample's end. `points` stand for the
/// design's, and `units` are those that its resamples move.
Allowance unseen_mass_allowance(const Matrix& points, const Design& design, const Parts& units,
                                const DistanceOptions& options, double value, double level);

}  // namespace pwinfer
