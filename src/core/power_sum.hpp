#pragma once

#include <cmath>
#include <span>

#include "pwinfer/types.hpp"

namespace pwinfer {

/// sign(x) |x|^p.
inline double signed_power(double x, double p) {
  if (p == 1) return x;
  const double size = std::abs(x);
  if (p == 1.5) return x * std::sqrt(size);
  return std::copysign(p == 2 ? size * size : p == 0.5 ? std::sqrt(size) : std::pow(size, p), x);
}

/// The number sum * unit^p. Holding the unit apart keeps large orders within a double's range.
struct PowerSum {
  double sum = 0;
  double unit = 1;

  /// The number, as a multiple of other^p.
  [[nodiscard]] double in_units_of(double other, double p) const {
    return other == unit || sum == 0 ? sum : sum * std::pow(unit / other, p);
  }

  void add(const PowerSum& term, double p) {
    if (term.unit != unit && term.sum != 0 && (sum == 0 || term.unit > unit)) {
      *this = {in_units_of(term.unit, p), term.unit};
    }
    sum += term.in_units_of(unit, p);
  }

  /// The signed p-th root of the number, after dividing it by `count`.
  [[nodiscard]] double root(double p, double count = 1) const {
    return unit * signed_power(sum / count, 1 / p);
  }
};

/// The length whose p-th power differs from that of `length` as that of `to` does from `from`; or
/// 0.
inline double changed_as(double length, double from, double to, double p) {
  PowerSum power;
  for (const PowerSum term : {PowerSum{1, length}, {1, to}, {-1, from}}) {
    if (term.unit > 0) power.add(term, p);
  }
  return std::max(power.root(p), 0.0);
}

inline Vector roots_of(std::span<const PowerSum> sums, double p, double count = 1) {
  Vector roots(sums.size());
  for (Index i = 0; i < roots.size(); ++i) roots[i] = sums[i].root(p, count);
  return roots;
}

}  // namespace pwinfer
