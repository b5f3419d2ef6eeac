#include <algorithm>

#include <cstring>

#include "transport/line/solvers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/line/merge.cpp"
#include <hwy/foreach_target.h>

#include "transport/power-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

constexpr hn::RebindToSigned<Tag> index_tag;

// Non-negative doubles order as their bits do, and integers compare with far less latency.
HWY_INLINE std::int64_t bits_of(const double* number) {
  std::int64_t bits = 0;
  std::memcpy(&bits, number, sizeof bits);
  return bits;
}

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
    if (points.size() > 8192) {
      const Index ahead = points[std::min(i + 48, points.size() - 1)];
      __builtin_prefetch(side.mass + ahead);
      if constexpr (Derivative) __builtin_prefetch(side.direction + ahead);
    }
    const double* mass = side.mass + points[i];
    if constexpr (Derivative) stairs.change[size] = change += side.direction[points[i]];
    stairs.level[size] = level += *mass;
    stairs.position[size] = positions[i];
    size += static_cast<Index>(bits_of(mass) > 0);
  }
  stairs.size = size;
  return stairs;
}

// Both staircases end at the same level, whatever rounding did to their sums.
void finish(const Staircase& stairs, double top) {
  const Index last = stairs.size - 1;
  stairs.level[-1] = 0;
  store(splat(top), stairs.level + last);
  store(splat(0), stairs.change + last);
  store(splat(stairs.position[last]), stairs.position + last + 1);
}

// Adds the steps of `own` from i that fall among the steps of `other` from j. Each lane finds its
// partner by a binary search inside a register. On a tie the first staircase steps first.
template <bool Derivative, bool First, class Terms>
HWY_INLINE void add_steps(const Staircase& own, Index i, const Staircase& other, Index j,
                          Vec tolerance, Terms& terms) {
  const Vec level = load(own.level + i);
  const auto is_above = [&](Vec probe) {
    return First ? hn::Gt(level, probe) : hn::Ge(level, probe);
  };
  const Mask inside =
      hn::AndNot(is_above(splat(other.level[j + lanes - 1])), is_above(splat(other.level[j - 1])));
  auto rank = hn::Zero(index_tag);
  const auto partner = [&](const double* window) {
    return hn::TableLookupLanes(load(window), hn::IndicesFromVec(tag, rank));
  };
  for (Index half = lanes / 2; half > 0; half /= 2) {
    const double* probes = other.level + j + half - 1;
    const Mask beyond = is_above(half == lanes / 2 ? splat(*probes) : partner(probes));
    rank = hn::IfThenElse(hn::RebindMask(index_tag, beyond),
                          hn::Add(rank, hn::Set(index_tag, half)), rank);
  }
  const Vec target = partner(other.position + j);
  const Vec length = hn::Sub(load(own.position + i), target);
  if constexpr (Derivative) {
    terms.add_difference(hn::IfThenElseZero(inside, load(own.change + i)), length,
                         hn::Sub(load(own.position + i + 1), target));
  } else {
    const Vec shared = hn::Sub(level, partner(other.level + j - 1));
    const Vec mass = hn::Min(shared, hn::Sub(level, load(own.level + i - 1)));
    terms.add(hn::IfThenElseZero(hn::And(inside, hn::Gt(shared, tolerance)), mass), length);
  }
}

template <bool Derivative, class Terms>
double merge_steps(Staircase a, Staircase b, Vec tolerance, Terms terms) {
  Terms more = terms;
  for (Index i = 0, j = 0; i < a.size;) {
    add_steps<Derivative, true>(a, i, b, j, tolerance, terms);
    add_steps<Derivative, false>(b, j, a, i, tolerance, more);
    const auto after =
        static_cast<Index>(bits_of(a.level + i + lanes - 1) > bits_of(b.level + j + lanes - 1));
    j += after * lanes;
    i += lanes - after * lanes;
  }
  return terms.joined(more);
}

template <class Power>
struct CostTerms {
  Power power;
  Vec sum;
  HWY_INLINE void add(Vec mass, Vec length) { sum = hn::MulAdd(mass, power(length), sum); }
  HWY_INLINE void add_difference(Vec mass, Vec length, Vec other) {
    sum = hn::MulAdd(mass, hn::Sub(power(length), power(other)), sum);
  }
  [[nodiscard]] HWY_INLINE double joined(const CostTerms& more) const {
    return sum_of(hn::Add(sum, more.sum));
  }
};

struct LongestMove {
  Vec longest;
  HWY_INLINE void add(Vec mass, Vec length) {
    longest = hn::Max(longest, hn::IfThenZeroElse(hn::Eq(mass, splat(0)), hn::Abs(length)));
  }
  HWY_INLINE void add_difference(Vec mass, Vec length, Vec other) {
    add(mass, hn::Max(hn::Abs(length), hn::Abs(other)));
  }
  [[nodiscard]] HWY_INLINE double joined(const LongestMove& more) const {
    return max_of(hn::Max(longest, more.longest));
  }
};

template <bool Derivative>
PowerSum merge_sides(const Marginal& r, const Marginal& s, Index column, double p,
                     double tolerance) {
  thread_local std::array<Buffer, 2> buffers;
  const Staircase a = climb<Derivative>(r, column, buffers[0]);
  const Staircase b = climb<Derivative>(s, column, buffers[1]);
  const double top = std::max(a.level[a.size - 1], b.level[b.size - 1]);
  finish(a, top);
  finish(b, top);
  const auto total = [&](auto power) {
    return merge_steps<Derivative>(a, b, splat(tolerance),
                                   CostTerms<decltype(power)>{power, splat(0)});
  };
  if (p <= max_plain_order) return {with_power(p, total)};
  const double unit = merge_steps<Derivative>(a, b, splat(tolerance), LongestMove{splat(0)});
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
