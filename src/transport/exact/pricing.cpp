#include "transport/exact/pricing.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/exact/pricing.cpp"
#include <hwy/foreach_target.h>

#include "core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

// The least value in each lane, and the start of the vector that it came from.
struct Least {
  Vec value;
  Vec start;

  HWY_INLINE void offer(Vec candidate, Index at) {
    start = hn::IfThenElse(hn::Lt(candidate, value), splat(static_cast<double>(at)), start);
    value = hn::Min(value, candidate);
  }

  [[nodiscard]] HWY_INLINE Cheapest result() const {
    const Vec least = hn::MinOfLanes(tag, value);
    const Vec columns = hn::IfThenElseZero(hn::Eq(value, least), hn::Add(start, hn::Iota(tag, 0)));
    return {static_cast<int>(max_of(columns)), hn::GetLane(least)};
  }
};

template <Index Vectors>
HWY_INLINE void offer_columns(const PaddedMatrix& costs, std::span<const int> rows,
                              const double* offsets, const double* potentials, Index j,
                              Least& least) {
  std::array<Vec, Vectors> best;
  for (Vec& value : best) value = splat(HUGE_VAL);
  const double* first = costs.row(0) + j;
  const Index stride = costs.stride();
  for (const int i : rows) {
    const Vec offset = splat(offsets[i]);
    for (Index v = 0; v < Vectors; ++v)
      best[v] = hn::Min(best[v], hn::Sub(load(first + i * stride + v * lanes), offset));
  }
  for (Index v = 0; v < Vectors; ++v)
    least.offer(hn::Sub(best[v], load(potentials + j + v * lanes)), j + v * lanes);
}

}  // namespace

Cheapest scan_row(const double* costs, const double* potentials, Index stride,
                  Shortlist* shortlist) {
  Least least{splat(HUGE_VAL), splat(0)};
  for (Index j = 0; j < stride; j += lanes)
    least.offer(hn::Sub(load(costs + j), load(potentials + j)), j);
  if (shortlist != nullptr) {
    std::array<double, lanes> columns;
    store(hn::Add(least.start, hn::Iota(tag, 0)), columns.data());
    for (std::size_t i = 0; i < shortlist->columns.size(); ++i) {
      shortlist->columns[i] = static_cast<int>(columns[i % lanes]);
      shortlist->costs[i] = costs[shortlist->columns[i]];
    }
  }
  return least.result();
}

Cheapest scan_rows(const PaddedMatrix& costs, std::span<const int> rows, const double* offsets,
                   const double* potentials) {
  Least least{splat(HUGE_VAL), splat(0)};
  Index j = 0;
  for (; j + 4 * lanes <= costs.stride(); j += 4 * lanes)
    offer_columns<4>(costs, rows, offsets, potentials, j, least);
  for (; j < costs.stride(); j += lanes)
    offer_columns<1>(costs, rows, offsets, potentials, j, least);
  return least.result();
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(scan_row);
HWY_EXPORT(scan_rows);

Cheapest cheapest_in_row(const double* costs, const double* potentials, Index stride,
                         Shortlist* shortlist) {
  return HWY_DYNAMIC_DISPATCH(scan_row)(costs, potentials, stride, shortlist);
}

Cheapest cheapest_in(const Shortlist& shortlist, const double* potentials) {
  Cheapest best{0, HUGE_VAL};
  for (std::size_t i = 0; i < shortlist.columns.size(); ++i) {
    const double cost = shortlist.costs[i] - potentials[shortlist.columns[i]];
    best.column +=
        static_cast<int>(cost < best.reduced_cost) * (shortlist.columns[i] - best.column);
    best.reduced_cost = std::min(best.reduced_cost, cost);
  }
  return best;
}

Cheapest cheapest_in_rows(const PaddedMatrix& costs, std::span<const int> rows,
                          const double* offsets, const double* potentials) {
  return HWY_DYNAMIC_DISPATCH(scan_rows)(costs, rows, offsets, potentials);
}

}  // namespace pwinfer
#endif
