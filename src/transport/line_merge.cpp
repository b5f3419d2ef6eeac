#include <algorithm>
#include <bit>

#include "transport/line_solvers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/line_merge.cpp"
#include <hwy/foreach_target.h>

#include "transport/power-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

constexpr hn::RebindToSigned<Tag> index_tag;

// A quantile function: it takes the value position[i] up to level[i], which moves at the rate
// change[i]. The arrays have an entry before the first and a vector of padding after the last.
struct Staircase {
  double* level;
  double* change;
  double* position;
  Index size;
};

template <bool Derivative>
Staircase climb(const Marginal& side, Index column, Buffer& buffer) {
  const std::span points(side.support.points);
  const double* positions = side.support.positions.col(column).data();
  const Index stride = (std::ssize(points) / 8 + 4) * 8;
  double* start = room_for(buffer, 3 * stride) + 8;
  Staircase stairs{start, start + stride, start + 2 * stride, 0};
  double level = 0;
  double change = 0;
  Index size = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double mass = side.mass[points[i]];
    auto bits = std::bit_cast<std::uint64_t>(mass);
    stairs.level[size] = level += mass;
    stairs.position[size] = positions[i];
    if constexpr (Derivative) {
      const double rate = side.direction[points[i]];
      bits |= std::bit_cast<std::uint64_t>(rate);
      stairs.change[size] = change += rate;
    }
    size += static_cast<Index>(bits << 1U != 0);
  }
  stairs.size = size;
  return stairs;
}

// Both staircases end at the same level, whatever rounding did to their sums.
void finish(const Staircase& stairs, double bottom, double top) {
  const Index last = stairs.size - 1;
  stairs.level[-1] = bottom;
  stairs.change[-1] = 0;
  store(splat(top), stairs.level + last);
  store(splat(0), stairs.change + last);
  store(splat(stairs.position[last]), stairs.position + last + 1);
}

struct Levels {
  Vec level;
  Vec change;
};

template <bool Derivative>
struct Merger {
  Vec tolerance;

  // Negative where a is below b. The direction breaks ties.
  [[nodiscard]] HWY_INLINE Vec lead(Levels a, Levels b) const {
    const Vec difference = hn::Sub(a.level, b.level);
    if constexpr (!Derivative) return difference;
    return hn::IfThenElse(hn::Gt(hn::Abs(difference), tolerance), difference,
                          hn::Sub(a.change, b.change));
  }

  // On a full tie the first staircase steps first.
  template <bool First>
  [[nodiscard]] HWY_INLINE Mask steps_after(Levels own, Levels other) const {
    if constexpr (!Derivative) {
      return First ? hn::Gt(own.level, other.level) : hn::Ge(own.level, other.level);
    }
    return First ? hn::Gt(lead(own, other), splat(0)) : hn::Ge(lead(own, other), splat(0));
  }

  static HWY_INLINE Levels entry(const Staircase& stairs, Index i) {
    return {splat(stairs.level[i]), splat(stairs.change[i])};
  }

  // Adds the steps of `own` from i that fall among the steps of `other` from j. Each lane finds
  // its partner by a binary search inside a register.
  template <bool First, class Terms>
  HWY_INLINE void add_steps(const Staircase& own, Index i, const Staircase& other, Index j,
                            Terms& terms) const {
    const Levels steps{load(own.level + i), load(own.change + i)};
    const Mask inside = hn::AndNot(steps_after<First>(steps, entry(other, j + lanes - 1)),
                                   steps_after<First>(steps, entry(other, j - 1)));
    auto rank = hn::Zero(index_tag);
    const auto partner = [&](const double* window) {
      return hn::TableLookupLanes(load(window), hn::IndicesFromVec(tag, rank));
    };
    for (Index half = lanes / 2; half > 0; half /= 2) {
      const Index at = j + half - 1;
      const Levels probe = half == lanes / 2
                               ? entry(other, at)
                               : Levels{partner(other.level + at), partner(other.change + at)};
      const auto beyond = hn::RebindMask(index_tag, steps_after<First>(steps, probe));
      rank = hn::IfThenElse(beyond, hn::Add(rank, hn::Set(index_tag, half)), rank);
    }
    const Vec target = partner(other.position + j);
    const Vec length = hn::Sub(load(own.position + i), target);
    if constexpr (Derivative) {
      const Vec rate = hn::IfThenElseZero(inside, steps.change);
      terms.add(rate, length);
      terms.add(hn::Neg(rate), hn::Sub(load(own.position + i + 1), target));
    } else {
      const Vec shared = hn::Sub(steps.level, partner(other.level + j - 1));
      const Vec mass = hn::Min(shared, hn::Sub(steps.level, load(own.level + i - 1)));
      terms.add(hn::IfThenElseZero(hn::And(inside, hn::Gt(shared, tolerance)), mass), length);
    }
  }

  // The scalar twin of steps_after<true>, which keeps the loop's critical path short.
  [[nodiscard]] HWY_INLINE bool ends_after(const Staircase& a, Index i, const Staircase& b,
                                           Index j) const {
    if constexpr (Derivative) {
      if (std::abs(a.level[i] - b.level[j]) <= hn::GetLane(tolerance)) {
        return a.change[i] > b.change[j];
      }
    }
    return a.level[i] > b.level[j];
  }

  template <class Terms>
  [[nodiscard]] double run(Staircase a, Staircase b, Terms terms) const {
    for (Index i = 0, j = 0; i < a.size;) {
      add_steps<true>(a, i, b, j, terms);
      add_steps<false>(b, j, a, i, terms);
      const auto after = static_cast<Index>(ends_after(a, i + lanes - 1, b, j + lanes - 1));
      j += after * lanes;
      i += lanes - after * lanes;
    }
    return terms.result();
  }
};

template <class Power>
struct CostTerms {
  Power power;
  Vec sum;
  HWY_INLINE void add(Vec mass, Vec length) { sum = hn::MulAdd(mass, power(length), sum); }
  [[nodiscard]] HWY_INLINE double result() const { return sum_of(sum); }
};

struct LongestMove {
  Vec longest;
  HWY_INLINE void add(Vec mass, Vec length) {
    longest = hn::Max(longest, hn::IfThenZeroElse(hn::Eq(mass, splat(0)), hn::Abs(length)));
  }
  [[nodiscard]] HWY_INLINE double result() const { return max_of(longest); }
};

template <bool Derivative>
PowerSum merge_sides(const Marginal& r, const Marginal& s, Index column, double p,
                     double tolerance) {
  thread_local std::array<Buffer, 2> buffers;
  const Staircase a = climb<Derivative>(r, column, buffers[0]);
  const Staircase b = climb<Derivative>(s, column, buffers[1]);
  // The ends do not move, so a derivative puts them out of reach of any tie.
  const double top = Derivative ? 2 : std::max(a.level[a.size - 1], b.level[b.size - 1]);
  finish(a, Derivative ? -1 : 0, top);
  finish(b, Derivative ? -1 : 0, top);

  const Merger<Derivative> merger{splat(tolerance)};
  const auto total = [&](auto power) {
    return merger.run(a, b, CostTerms<decltype(power)>{power, splat(0)});
  };
  if (p <= max_plain_order) return {with_power(p, total)};
  const double unit = merger.run(a, b, LongestMove{splat(0)});
  return unit > 1e-300 ? PowerSum{total(RealPower{p, unit}), unit} : PowerSum{};
}

}  // namespace

PowerSum merge(const Marginal& r, const Marginal& s, Index column, double p, double tolerance) {
  return r.direction == nullptr ? merge_sides<false>(r, s, column, p, tolerance)
                                : merge_sides<true>(r, s, column, p, tolerance);
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(merge);

PowerSum solve_merge(const Marginal& r, const Marginal& s, Index column, double p,
                     double tolerance) {
  return HWY_DYNAMIC_DISPATCH(merge)(r, s, column, p, tolerance);
}

}  // namespace pwinfer
#endif
