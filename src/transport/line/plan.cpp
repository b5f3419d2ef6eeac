#include "transport/line/plan.hpp"

#include <numeric>

#include "core/power_sum.hpp"
#include "core/support.hpp"
#include "transport/ties.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/line/plan.cpp"
#include <hwy/foreach_target.h>

#include "transport/power-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {

// The cost of the moves, in units of the longest. Each length becomes its cost over its length.
PowerSum pull_moves(const double* masses, double* lengths, Index count, double p) {
  store(splat(0), lengths + count);
  Vec most = splat(0);
  for (Index i = 0; i < count; i += lanes) {
    const Vec length = hn::IfThenElseZero(hn::Gt(load(masses + i), splat(0)), load(lengths + i));
    most = hn::Max(most, hn::Abs(length));
    store(length, lengths + i);
  }
  const double longest = max_of(most);
  if (longest < 1e-300) return {};
  return with_power(p, [&](auto power) {
    Vec sum = splat(0);
    for (Index i = 0; i < count; i += lanes) {
      const Vec length = hn::Mul(load(lengths + i), splat(1 / longest));
      const Mask moves = hn::Gt(hn::Abs(length), splat(1e-300));
      const Vec cost = hn::IfThenElseZero(moves, hn::Mul(load(masses + i), power(length)));
      sum = hn::Add(sum, cost);
      store(hn::IfThenElseZero(moves, hn::Div(cost, length)), lengths + i);
    }
    return PowerSum{sum_of(sum), longest};
  });
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(pull_moves);

namespace {

constexpr double whole_mass = 0x1p62;

std::int64_t fixed_point(double mass) { return static_cast<std::int64_t>(mass * whole_mass); }

}  // namespace

LinePlan::LinePlan(const Vector& r, const Vector& s, double p)
    : p_(p), tolerance_(fixed_point(tie_tolerance(r.size()))) {
  sides_[0].points = occupied(r);
  sides_[1].points = occupied(s);
  const auto most = std::ssize(sides_[0].points) + std::ssize(sides_[1].points);
  for (int i = 0; i < 2; ++i) {
    Side& side = sides_[i];
    const Index size = std::ssize(side.points);
    side.masses.resize(size);
    for (Index j = 0; j < size; ++j) side.masses[j] = fixed_point((i == 0 ? r : s)[side.points[j]]);
    has_fixed_moves_ &= std::ranges::count(side.masses, side.masses[0]) == size;
    side.order.resize(size);
    std::iota(side.order.begin(), side.order.end(), 0);
    side.positions.resize(size);
    side.sorted.resize(size);
    side.levels.resize(size);
    ranks_[i].resize(most);
  }
  room_for(masses_, most + 8);
  room_for(pulls_, most + 8);
  if (has_fixed_moves_) merge();
}

// Tied sums advance together, so that rounding moves no sliver of mass.
void LinePlan::merge() {
  for (Side& side : sides_) {
    std::transform_inclusive_scan(side.order.begin(), side.order.end(), side.levels.begin(),
                                  std::plus(), [&](Index i) { return side.masses[i]; });
  }
  const std::span f(sides_[0].levels);
  const std::span g(sides_[1].levels);
  const std::int64_t tolerance = tolerance_;
  std::int64_t done = 0;
  Index count = 0;
  for (std::size_t i = 0, j = 0; i < f.size() && j < g.size(); ++count) {
    const std::int64_t level = std::min(f[i], g[j]);
    const std::int64_t lead = f[i] - g[j];
    ranks_[0][count] = i;
    ranks_[1][count] = j;
    masses_[count] = static_cast<double>(level - std::exchange(done, level)) / whole_mass;
    i += static_cast<std::size_t>(lead <= tolerance);
    j += static_cast<std::size_t>(lead >= -tolerance);
  }
  moves_ = count;
}

double LinePlan::solve(const Eigen::Ref<const Vector>& positions) {
  for (Side& side : sides_) {
    for (Index i = 0; i < side.positions.size(); ++i) side.positions[i] = positions[side.points[i]];
    side.order = sort_order(span_of(side.positions), span_of(side.sorted), std::move(side.order));
  }
  if (!has_fixed_moves_) merge();
  return value();
}

double LinePlan::value_at(const Eigen::Ref<const Vector>& positions) {
  for (Side& side : sides_) {
    for (Index i = 0; i < side.sorted.size(); ++i)
      side.sorted[i] = positions[side.points[side.order[i]]];
  }
  return value();
}

double LinePlan::value() {
  for (Index i = 0; i < moves_; ++i)
    pulls_[i] = sides_[0].sorted[ranks_[0][i]] - sides_[1].sorted[ranks_[1][i]];
  const PowerSum cost = HWY_DYNAMIC_DISPATCH(pull_moves)(masses_.data(), pulls_.data(), moves_, p_);
  factor_ = cost.sum > 0 ? signed_power(cost.sum, 1 / p_) / cost.sum : 0;
  return cost.root(p_);
}

void LinePlan::add_gradient(Eigen::Ref<Vector> gradient) {
  for (int i = 0; i < 2; ++i) {
    Side& side = sides_[i];
    // In three steps, of which only one jumps about in memory.
    Vector& by_rank = side.sorted.setZero();
    for (Index k = 0; k < moves_; ++k) by_rank[ranks_[i][k]] += pulls_[k];
    Vector& by_entry = side.positions;
    for (Index k = 0; k < by_rank.size(); ++k) by_entry[side.order[k]] = by_rank[k];
    const double factor = i == 0 ? factor_ : -factor_;
    for (Index k = 0; k < by_entry.size(); ++k) gradient[side.points[k]] += factor * by_entry[k];
  }
}

}  // namespace pwinfer
#endif
