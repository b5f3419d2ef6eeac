#include "study/countable.hpp"

#include <cmath>
#include <numbers>

#include "core/require.hpp"

namespace pwinfer {
namespace {

constexpr Index max_entries = 2'000'000;

class Weights {
 public:
  Weights(WeightLaw law, double decay) : law_(law), decay_(decay), total_(raw_tail(0, 1)) {}

  [[nodiscard]] double at(Index i) const { return raw(static_cast<double>(i), 1) / total_; }

  /// The sum of the weights after the first `size`, each raised to `power`.
  [[nodiscard]] double tail(Index size, double power = 1) const {
    return raw_tail(size, power) / std::pow(total_, power);
  }

 private:
  [[nodiscard]] double raw(double i, double power) const {
    return law_ == WeightLaw::geometric ? std::pow(decay_, (i - 1) * power)
                                        : std::pow(i, -decay_ * power);
  }

  [[nodiscard]] double raw_tail(Index size, double power) const {
    auto next = static_cast<double>(size + 1);
    if (law_ == WeightLaw::geometric) return raw(next, power) / (1 - std::pow(decay_, power));
    double sum = 0;
    for (int term = 0; term < 1000; ++term) sum += raw(next++, power);
    const double exponent = decay_ * power;  // the rest by Euler and Maclaurin's formula
    return sum + raw(next, power) * (next / (exponent - 1) + 0.5 + exponent / (12 * next));
  }

  WeightLaw law_;
  double decay_;
  double total_;
};

}  // namespace

void validate_decay(WeightLaw weights, double decay) {
  if (weights == WeightLaw::geometric) {
    require(decay > 0 && decay < 1,
            "geometric weights need a decay between 0 and 1, or their square roots are not "
            "summable; it is {}",
            decay);
  } else {
    require(decay > 2,
            "the square roots of the weights i^-{} are not summable, so the empirical distribution "
            "has no "
            "Gaussian limit at the rate sqrt(n); the decay must be above 2",
            decay);
  }
}

Samples truncated(const Countable& space) {
  const Weights r(space.weights, space.decay_r);
  const Weights s(space.weights, space.decay_s);
  const auto is_enough = [&](Index size) {
    return std::max(r.tail(size, 0.5), s.tail(size, 0.5)) <= space.tolerance;
  };
  Index size = max_entries / space.dimension;
  require(is_enough(size),
          "a tolerance of {} needs more than the limit of {} points; raise it, or the decay",
          space.tolerance, size);
  for (Index too_few = 1; size - too_few > 1;) {
    const Index middle = (too_few + size) / 2;
    (is_enough(middle) ? size : too_few) = middle;
  }

  Samples samples{Matrix(size, space.dimension), Vector(size), Vector(size)};
  for (Index i = 1; i <= size; ++i) {
    const auto index = static_cast<double>(i);
    auto point = samples.points.row(i - 1);
    // Each pair of coordinates turns at its own irrational rate. The first is the golden angle.
    for (Index c = 0; c < space.dimension; ++c) {
      const Index pair = c / 2;
      const double angle =
          std::numbers::pi * (3 - std::sqrt(static_cast<double>(5 + 12 * pair))) * index;
      point[c] = c % 2 == 0 ? std::cos(angle) : std::sin(angle);
    }
    point *= std::pow(index, -space.shrink) / point.norm();
    samples.r[i - 1] = i < size ? r.at(i) : r.tail(size - 1);
    samples.s[i - 1] = i < size ? s.at(i) : s.tail(size - 1);
  }
  return samples;
}

Record truncation_bounds(const Countable& space, Index size, double p) {
  const Weights r(space.weights, space.decay_r);
  const Weights s(space.weights, space.decay_s);
  const double diameter = 1 + std::pow(2, -space.shrink);
  // The last point and all those cut off are within this of each other.
  const double reach = 2 * std::pow(static_cast<double>(size), -space.shrink);
  const auto larger_tail = [&](Index after, double power) {
    return std::max(r.tail(after, power), s.tail(after, power));
  };
  const double mean_size = std::sqrt(2 / std::numbers::pi);
  // For p > 1 the points cut off were also stepping stones, which shortened paths across their
  // reach.
  const double stones = p > 1 ? p * reach * std::pow(diameter, p - 1) * larger_tail(0, 0.5) : 0;
  return {
      {"value_error_bound", 2 * reach * std::pow(larger_tail(size, 1), 1 / p)},
      {"limit_error_bound", mean_size * (std::pow(diameter, p) * larger_tail(size, 0.5) + stones)}};
}

}  // namespace pwinfer
