// Merges two staircases, with neighbouring steps in the SIMD lanes.
#include "transport/line/merge.hpp"

#include <algorithm>

#include "core/watch.hpp"
#include "transport/ties.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/line/merge.cpp"
#include <hwy/foreach_target.h>

#include "transport/line/staircase-inl.hpp"
#include "transport/power-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

// Non-negative doubles order as their bits do, and integers compare with far less latency. The
// reads are volatile, or else the compiler would fetch them from floating-point registers.
HWY_INLINE bool is_higher(const double* level, const double* other) {
  using Bits [[gnu::may_alias]] = const volatile std::int64_t;
  return *reinterpret_cast<Bits*>(level) > *reinterpret_cast<Bits*>(other);
}

// A search is a long chain of dependent steps, so several run abreast to keep the processor busy.
constexpr Index overlaps_at_once = 2;
constexpr Index searches = 2 * overlaps_at_once;
static_assert(overlaps_at_once * lanes <= PaddedRows::padding);

// Search k takes the vector of side k % 2 from step `starts[k]`, and places it in that of search
// k ^ 1, which is on the other side.
using Starts = std::array<Index, searches>;

template <class Body>
HWY_INLINE void for_searches(Body body) {
#pragma GCC unroll searches
  for (Index k = 0; k < searches; ++k) body(k);
}

struct Ignore {
  void operator()(Index /*side*/, Index /*step*/) const {}
};

// Visits each two vectors of steps that overlap, and a few in the first side's padding.
// `is_after(i, j)` orders a step of the first side and one of the second. `leave(side, i)` hears of
// each vector once, after its last visit.
template <class IsAfter, class Visit, class Leave = Ignore>
HWY_INLINE void for_overlaps(Index first_size, IsAfter is_after, Visit visit, Leave leave = {}) {
  Index j = 0;
  for (Index i = 0; i < first_size;) {
    Starts starts;
    std::array<Index, overlaps_at_once> moved;  // the side that moves on from each
    for (Index k = 0; k < searches; k += 2) {
      starts[k] = i;
      starts[k + 1] = j;
      const auto after = static_cast<Index>(is_after(i + lanes - 1, j + lanes - 1));
      moved[k / 2] = after;
      j += after * lanes;
      i += lanes - after * lanes;
    }
    visit(starts);
    for (Index k = 0; k < searches; k += 2) {
      const Index side = moved[k / 2];
      leave(side, starts[k] + side * (starts[k + 1] - starts[k]));  // with no branch
    }
  }
  leave(1, j);
}

// Binary searches inside registers, for each lane's first step that it does not come after.
// `is_after(k, read)` sees the probed steps of an array through `read`.
template <class IsAfter>
HWY_INLINE auto search(IsAfter is_after) {
  constexpr hn::RebindToSigned<Tag> index_tag;
  std::array<hn::Vec<decltype(index_tag)>, searches> ranks;
  ranks.fill(hn::Zero(index_tag));
#pragma GCC unroll 3
  for (Index half = lanes / 2; half > 0; half /= 2) {
    for_searches([&](Index k) {
      const Mask beyond = is_after(k, [&](const double* steps) {
        return half == lanes / 2 ? splat(steps[half - 1]) : pick(steps + half - 1, ranks[k]);
      });
      ranks[k] = hn::IfThenElse(hn::RebindMask(index_tag, beyond),
                                hn::Add(ranks[k], hn::Set(index_tag, half)), ranks[k]);
    });
  }
  return ranks;
}

// Where all else is equal, the first side steps first.
HWY_INLINE Mask exceeds(Index k, Vec own, Vec other) {
  return k % 2 == 0 ? hn::Gt(own, other) : hn::Ge(own, other);
}

template <class Power>
struct CostTerms {
  Power power;
  Vec sum;
  HWY_INLINE void add(Vec mass, Vec length) { sum = hn::MulAdd(mass, power(length), sum); }
  HWY_INLINE void add_difference(Vec mass, Vec length, Vec other) {
    sum = hn::MulAdd(mass, hn::Sub(power(length), power(other)), sum);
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
};

// The sums of the terms that `add` puts into two accumulators.
template <class Add>
HWY_FLATTEN std::array<PowerSum, 2> sum_terms(double p, Add add) {
  std::array<PowerSum, 2> sums;
  const auto sum_with = [&](auto first, auto second) {
    using Terms = CostTerms<decltype(first)>;
    std::array terms{Terms{first, splat(0)}, Terms{second, splat(0)}};
    add(terms);
    for (int i = 0; i < 2; ++i) sums[i].sum = sum_of(terms[i].sum);
  };
  if (p <= max_plain_order) {
    with_power(p, [&](auto power) { sum_with(power, power); });
  } else {
    std::array moves{LongestMove{splat(0)}, LongestMove{splat(0)}};
    add(moves);
    for (int i = 0; i < 2; ++i) sums[i].unit = std::max(max_of(moves[i].longest), 1e-300);
    sum_with(RealPower{p, sums[0].unit}, RealPower{p, sums[1].unit});
  }
  return sums;
}

// Each step ends a move, which began at the step before it on either side.
PowerSum cost(Staircases stairs, double p, double tolerance) {
  // Both end at the same level, whatever rounding did to their sums.
  const double top = std::max(stairs[0].top(), stairs[1].top());
  for (const Staircase& side : stairs) side.close(0, top);
  auto sides = sum_terms(p, [stairs, tolerance](auto& terms) {
    const auto is_after = [&](Index i, Index j) {
      return is_higher(stairs[0].level + i, stairs[1].level + j);
    };
    for_overlaps(stairs[0].size, is_after, [&](const Starts& starts) {
      const auto levels = [&](Index k) { return stairs[k % 2].level + starts[k]; };
      const auto positions = [&](Index k) { return stairs[k % 2].position + starts[k]; };
      const auto ranks = search(
          [&](Index k, auto read) { return exceeds(k, load(levels(k)), read(levels(k ^ 1))); });
      for_searches([&](Index k) {
        const Vec level = load(levels(k));
        const Vec shared = hn::Sub(level, pick(levels(k ^ 1) - 1, ranks[k]));
        // Steps before the other vector share nothing with it.
        const Mask moves = hn::AndNot(exceeds(k, level, splat(levels(k ^ 1)[lanes - 1])),
                                      hn::Gt(shared, splat(tolerance)));
        const Vec mass = hn::Min(shared, hn::Sub(level, load(levels(k) - 1)));
        terms[k % 2].add(hn::IfThenElseZero(moves, mass),
                         hn::Sub(load(positions(k)), pick(positions(k ^ 1), ranks[k])));
      });
    });
  });
  sides[0].add(sides[1], p);
  return sides[0];
}

// For each step, the position on the other side that has its level. Of two tied steps, that with
// the lower tiebreak comes first. Tiebreaks are equal from the last steps on.
// `use(side, i)` takes each vector once its partners are known, so its powers overlap the searches.
template <class Use>
HWY_FLATTEN void find_partners(Staircases stairs, Rows tiebreaks, double tolerance, Rows partners,
                               Use use) {
  for (const Staircase& side : stairs) side.close(-1, 2);  // which tie with no level
  const auto is_after = [&](Index i, Index j) {
    // A branch for ties keeps their test off the path from one overlap to the next.
    const double lead = stairs[0].level[i] - stairs[1].level[j];
    if (HWY_LIKELY(std::abs(lead) > tolerance))
      return is_higher(stairs[0].level + i, stairs[1].level + j);
    return lead > (tiebreaks[0][i] > tiebreaks[1][j] ? -tolerance : tolerance);
  };
  std::array found{splat(0), splat(0)};
  const auto visit = [&](const Starts& starts) {
    const auto levels = [&](Index k) { return stairs[k % 2].level + starts[k]; };
    const auto keys = [&](Index k) { return tiebreaks[k % 2] + starts[k]; };
    const auto are_after = [&](Index k, auto read) {
      const Mask after_ties = exceeds(k, load(keys(k)), read(keys(k ^ 1)));
      return exceeds(k, hn::Sub(load(levels(k)), read(levels(k ^ 1))),
                     hn::IfThenElse(after_ties, splat(-tolerance), splat(tolerance)));
    };
    const auto ranks = search(are_after);
    for_searches([&](Index k) {
      // Steps before the other vector keep what an earlier overlap found.
      const Mask reach = are_after(k, [](const double* steps) { return splat(steps[-1]); });
      const double* positions = stairs[1 - k % 2].position + starts[k ^ 1];
      found[k % 2] = hn::IfThenElse(reach, pick(positions, ranks[k]), found[k % 2]);
      store(found[k % 2], partners[k % 2] + starts[k]);
    });
  };
  for_overlaps(stairs[0].size, is_after, visit, use);
}

// Mass that crosses the gap after a point keeps its partner. `crossing` is the rate at which the
// levels of a vector of points rise.
template <class Terms>
HWY_INLINE void add_crossings(const double* position, Vec crossing, Vec partner, double tolerance,
                              Terms& terms) {
  terms.add_difference(hn::IfThenElseZero(hn::Gt(hn::Abs(crossing), splat(tolerance)), crossing),
                       hn::Sub(load(position), partner), hn::Sub(load(position + 1), partner));
}

// The derivative when the levels rise at the rate of those of `direction`.
PowerSum slope(const Staircases& stairs, const Staircases& direction, double p, double tolerance,
               Rows partners) {
  for (const Staircase& side : direction) side.close(0, 0);
  const Rows changes{direction[0].level, direction[1].level};
  return sum_terms(p, [=](auto& terms) {
    find_partners(stairs, changes, tolerance, partners, [&](Index side, Index i) {
      add_crossings(stairs[side].position + i, load(changes[side] + i), load(partners[side] + i),
                    tolerance, terms[0]);
    });
  })[0];
}

}  // namespace

void merge_direction(const MergeBatch& batch, const std::array<UsedPoints, 2>& supports,
                     Index column, double weight, double p, std::span<PowerSum> sums) {
  thread_local std::array<Climber, 2> climbers;
  thread_local std::array<PaddedRows, 2> scratch;
  auto& [masses, others] = climbers;
  for (Climber& climber : climbers) climber.aim(supports, column);
  const bool wants_costs = batch.directions.empty();
  for (int side = 0; side < 2; ++side)
    scratch[side].make_room(1, wants_costs ? 0 : supports[side].size);
  const Rows partners{scratch[0].row(0), scratch[1].row(0)};
  const double tolerance = tie_tolerance(std::ssize(batch.is_used[0]));

  auto sum = sums.begin();
  const auto add = [&](PowerSum result, double length = 1) {
    (sum++)->add({result.sum * weight * length, result.unit}, p);
  };
  for (std::size_t i = 0; i < batch.masses.size(); ++i) {
    const BundlePair& pair = batch.masses[i];
    for (Index b = 0; b < pair[0].width(); ++b) {
      heartbeat();
      if (wants_costs) {
        add(cost(masses.climb<Steps::rising>(pair, b), p, tolerance));
      } else {
        const Staircases direction = others.climb<Steps::all>(batch.directions[i], b);
        add(slope(masses.climb<Steps::all>(pair, b), direction, p, tolerance, partners),
            batch.directions[i][0].totals[b]);
      }
    }
  }
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(merge_direction);

namespace {

BundlePair bundled(const std::array<MergeBatch::Columns, 2>& sides,
                   const std::array<Vector, 2>& totals, std::array<std::vector<char>, 2>& is_used) {
  for (int side = 0; side < 2; ++side) {
    const Vector sizes = sides[side].cwiseAbs().rowwise().sum();
    is_used[side].resize(sizes.size());
    for (Index i = 0; i < sizes.size(); ++i) is_used[side][i] |= static_cast<char>(sizes[i] > 0);
  }
  return {Bundle(sides[0], totals[0]), Bundle(sides[1], totals[1])};
}

}  // namespace

void MergeBatch::add_masses(const Columns& r, const Columns& s,
                            const std::array<Vector, 2>& totals) {
  masses.push_back(bundled({r, s}, totals, is_used));
}

void MergeBatch::add_directions(const Columns& g, const Columns& h) {
  // At length 1, a direction's sums round no more than those of probabilities.
  const Vector lengths = (g.colwise().lpNorm<1>() + h.colwise().lpNorm<1>()).cwiseMax(1e-300);
  directions.push_back(bundled({g, h}, {lengths, lengths}, is_used));
}

Index MergeBatch::bytes_read() const {
  Index bytes = 0;
  for (int side = 0; side < 2; ++side) {
    const Index used = std::ranges::count(is_used[side], 1);
    for (const BundlePair& pair : masses) bytes += used * pair[side].bytes_per_point();
  }
  return bytes;
}

void MergeBatch::solve(std::span<const Line> lines, double p, std::span<PowerSum> sums) const {
  std::array<UsedPoints, 2> supports;
  for (const Line& line : lines) {
    for (int side = 0; side < 2; ++side) line.select(is_used[side], supports[side]);
    for (Index q = 0; q < line.weights.size(); ++q)
      HWY_DYNAMIC_DISPATCH(merge_direction)(*this, supports, q, line.weights[q], p, sums);
  }
}

}  // namespace pwinfer
#endif
