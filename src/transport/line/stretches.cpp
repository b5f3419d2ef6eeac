#include "transport/line/stretches.hpp"

#include <numbers>

#include "core/product.hpp"
#include "core/sort.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/line/stretches.cpp"
#include <hwy/foreach_target.h>

#include "transport/power-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

// Problems that share each step. More would hide more latency, but overlap more stretches.
constexpr Index abreast = 2;

// A quantile function for each lane. It is start + slope u between two levels.
struct Quantiles {
  HWY_INLINE Quantiles(const Stretches& stretches, const Eigen::MatrixXf& masses, Index first) {
    const Index size = std::ssize(stretches);
    for (Index v = 0; v < abreast; ++v) {
      const hn::Rebind<float, Tag> floats;
      const auto mass = [&](Index c) {
        return hn::LoadU(floats, &masses.coeffRef(first + v * lanes, c));
      };
      Vec total = splat(0);
      for (Index c = 0; c < size; ++c) total = hn::Add(total, hn::PromoteTo(tag, mass(c)));
      const Vec scale = hn::Div(splat(1), total);
      level[0][v] = splat(0);
      for (Index c = 0; c < size; ++c) {
        level[c + 1][v] = hn::MulAdd(hn::PromoteTo(tag, mass(c)), scale, level[c][v]);
        // Floats divide three times as fast, and a mass has no more digits.
        const auto inverse = hn::IfThenElseZero(hn::Gt(mass(c), hn::Set(floats, 1e-12F)),
                                                hn::Div(hn::Set(floats, 1), mass(c)));
        slope[c][v] = hn::Mul(hn::PromoteTo(tag, inverse),
                              hn::Mul(total, splat(stretches[c][1] - stretches[c][0])));
        start[c][v] = hn::NegMulAdd(slope[c][v], level[c][v], splat(stretches[c][0]));
      }
    }
  }

  using Vectors = std::array<Vec, abreast>;
  std::array<Vectors, most_stretches + 1> level;
  std::array<Vectors, most_stretches> start;
  std::array<Vectors, most_stretches> slope;
};

HWY_INLINE bool is_ever_lower(const Quantiles::Vectors& a, const Quantiles::Vectors& b) {
  Mask lower = hn::Lt(a[0], b[0]);
  for (Index v = 1; v < abreast; ++v) lower = hn::Or(lower, hn::Lt(a[v], b[v]));
  return !hn::AllFalse(tag, lower);
}

// Visits the stretches that overlap in any lane. Gauss's two nodes are exact up to p = 3, unless
// the quantiles cross.
template <class Power>
HWY_INLINE Quantiles::Vectors costs_of(const Quantiles& x, const Quantiles& y, Index size,
                                       Power power) {
  Quantiles::Vectors sums;
  sums.fill(splat(0));
  for (Index i = 0, first = 0; i < size; ++i) {
    while (first < size && !is_ever_lower(x.level[i], y.level[first + 1])) ++first;
    for (Index j = first; j < size && is_ever_lower(y.level[j], x.level[i + 1]); ++j) {
      for (Index v = 0; v < abreast; ++v) {
        const Vec low = hn::Max(x.level[i][v], y.level[j][v]);
        const Vec mass =
            hn::Max(hn::Sub(hn::Min(x.level[i + 1][v], y.level[j + 1][v]), low), splat(0));
        const Vec slope = hn::Sub(x.slope[i][v], y.slope[j][v]);
        const Vec at_low = hn::MulAdd(slope, low, hn::Sub(x.start[i][v], y.start[j][v]));
        const Vec rise = hn::Mul(slope, mass);
        constexpr double node = 0.5 - 0.5 * std::numbers::inv_sqrt3;
        const Vec both = hn::Add(power(hn::MulAdd(rise, splat(node), at_low)),
                                 power(hn::MulAdd(rise, splat(1 - node), at_low)));
        sums[v] = hn::MulAdd(mass, both, sums[v]);
      }
    }
  }
  return sums;
}

}  // namespace

HWY_FLATTEN void add_stretch_costs(const Stretches& stretches,
                                   const std::array<Eigen::MatrixXf, 2>& masses, double p,
                                   double weight, double* costs) {
  for (Index first = 0; first < product_rows; first += abreast * lanes) {
    const Quantiles x(stretches, masses[0], first);
    const Quantiles y(stretches, masses[1], first);
    with_power(p, [&](auto power) {
      const auto sums = costs_of(x, y, std::ssize(stretches), power);
      for (Index v = 0; v < abreast; ++v) {
        double* own = costs + first + v * lanes;
        store(hn::MulAdd(sums[v], splat(weight / 2), load(own)), own);
      }
    });
  }
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(add_stretch_costs);

namespace {

// Cuts by mass are closer in the tails. Those by length find the gaps, and the far points.
constexpr Index parts_by_mass = 47;
constexpr Index parts_by_length = 16;
static_assert(most_fineness * (parts_by_mass + parts_by_length) < most_stretches);

}  // namespace

Stretches cut_into_stretches(std::span<double> positions, const Vector& shares, Index fineness,
                             std::span<std::uint8_t> of_point) {
  const auto level_after = [parts = static_cast<double>(fineness * parts_by_mass)](double level) {
    const double angle = std::acos(1 - 2 * std::min(level, 1.0)) / std::numbers::pi;
    const double next = std::floor(angle * parts + 1e-9) + 1;
    return next < parts ? (1 - std::cos(std::numbers::pi * next / parts)) / 2 : HUGE_VAL;
  };
  const TaggedValues sorted(positions);
  const Index size = std::ssize(positions);
  const double origin = sorted.value(0);
  const double step =
      (sorted.value(size - 1) - origin) / static_cast<double>(fineness * parts_by_length);
  const double even_share = 1 / static_cast<double>(size);
  const double* own_shares = shares.size() == 0 ? nullptr : shares.data();
  Order starts;  // of the stretches, among the ranks
  double next_level = 0;
  double next_position = -HUGE_VAL;
  double level = 0;
  for (Index i = 0, end = 0; i < size; i = end) {
    // With equal shares, most runs of points can be passed over whole.
    constexpr Index stride = 64;
    while (own_shares == nullptr && i + stride < size &&
           sorted.value(i + stride) <= next_position && level + stride * even_share <= next_level &&
           !sorted.is_tied(i + stride - 1, i + stride)) {
      i += stride;
      level += stride * even_share;
    }
    end = i;
    double mass = 0;
    do {
      mass += own_shares == nullptr ? even_share : own_shares[sorted.index(end)];
    } while (++end < size && sorted.is_tied(i, end));
    const double middle = level + mass / 2;
    const double position = sorted.value(i);
    level += mass;
    if (middle <= next_level && position <= next_position) continue;
    if (middle > next_level) next_level = level_after(middle);
    if (position > next_position && step > 0)
      next_position = origin + step * (std::floor((position - origin) / step) + 1);
    starts.push_back(i);
  }
  starts.push_back(size);
  Stretches stretches;
  for (std::uint8_t cell = 0; cell + 1U < starts.size(); ++cell) {
    const Index end = starts[cell + 1];
    stretches.push_back({sorted.value(starts[cell]), sorted.value(end - 1)});
    sorted.mark(starts[cell], end, cell, of_point.data());
  }
  return stretches;
}

void add_stretch_costs(const Stretches& stretches, const std::array<Eigen::MatrixXf, 2>& masses,
                       double p, double weight, double* costs) {
  HWY_DYNAMIC_DISPATCH(add_stretch_costs)(stretches, masses, p, weight, costs);
}

}  // namespace pwinfer
#endif
