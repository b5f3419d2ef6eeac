#pragma once

#include "resampling/design.hpp"

namespace pwinfer {

struct Allowance {
  double below = 0;
  double above = 0;  ///< infinite when a tail is too heavy for the order p
};

/// How far the distance could be from its estimate through mass that no resample can see.
///
/// A sample of n units misses a mass of about 3.7 / n with probability 2.5%. That mass is tried at
/// the most telling points of the space, in each sample. Where a sample trails off into a tail, the
/// mass may lie beyond its last point, by as much as the tail's index (Hill 1975) suggests.
Allowance unseen_mass_allowance(const Distance& distance, const Design& design, double value,
                                double level);

}  // namespace pwinfer
