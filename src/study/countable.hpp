#pragma once

#include "pwinfer/names.hpp"
#include "pwinfer/record.hpp"

namespace pwinfer {

enum class WeightLaw { geometric, power };

template <>
inline constexpr auto names<WeightLaw> = std::array{"geometric", "power"};

/// Infinitely many points u_i / i^shrink, for unit vectors u_i that spread evenly, with weights
/// proportional to decay^i or to i^-decay.
struct Countable {
  Index dimension = 2;
  double shrink = 1;
  WeightLaw weights = WeightLaw::geometric;
  double decay_r = 0;
  double decay_s = 0;
  double tolerance = 1e-3;  ///< for the sum of the square roots of the weights that are cut off
};

/// Throws an InputError unless the square roots of such weights have a finite sum.
void validate_decay(WeightLaw weights, double decay);

/// The shortest start of the sequence that meets the tolerance. Its last point takes the rest.
Samples truncated(const Countable& space);

/// For a cut after `size` points: bounds on the error of the distance, and on the mean error of the
/// derivative that drives the limit law.
Record truncation_bounds(const Countable& space, Index size, double p);

}  // namespace pwinfer
