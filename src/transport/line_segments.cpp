#include "transport/line_segments.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/line_segments.cpp"
#include <hwy/foreach_target.h>

#include "transport/power-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

using Ranks = std::vector<std::int32_t>;

constexpr hn::Rebind<std::int32_t, Tag> rank_tag;
constexpr hn::RebindToSigned<Tag> index_tag;

// The entries at the nearest whole numbers to `places`, which ascend. They nearly always lie within
// two vectors, and picking from those is several times faster than a gather.
HWY_INLINE Vec look_up(const double* table, Vec places) {
  const Vec rounder = splat(0x1.8p52);
  const auto index =
      hn::Sub(hn::BitCast(index_tag, hn::Add(places, rounder)), hn::BitCast(index_tag, rounder));
  const Index first = hn::GetLane(index);
  const auto offset = hn::Sub(index, hn::Set(index_tag, first));
  if (!hn::AllTrue(index_tag, hn::Lt(offset, hn::Set(index_tag, 2 * lanes))))
    return hn::GatherIndex(tag, table, index);
  const auto lane = hn::IndicesFromVec(tag, hn::And(offset, hn::Set(index_tag, lanes - 1)));
  return hn::IfThenElse(hn::RebindMask(tag, hn::Lt(offset, hn::Set(index_tag, lanes))),
                        hn::TableLookupLanes(load(table + first), lane),
                        hn::TableLookupLanes(load(table + first + lanes), lane));
}

// One sample along a line.
struct Ranked {
  // The observations in order, between two that lie beyond every point.
  void expand(const UsedPoints& support, Index column, const std::uint8_t* counts, Index size) {
    constexpr hn::CappedTag<double, 4> narrow;
    constexpr std::int32_t width = hn::MaxLanes(narrow);
    const std::span points(support.points);
    const double* positions = support.positions.col(column).data();
    double* out = room_for(observations, size + 2 + 2 * lanes) + 1;
    ranks.resize(points.size() + lanes);
    std::int32_t* rank_after = ranks.data();
    Index rank = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Index count = counts[points[i]];
      const auto position = hn::Set(narrow, positions[i]);
      hn::StoreU(position, narrow, out + rank);
      if (HWY_UNLIKELY(count > width)) std::fill_n(out + rank, count, positions[i]);
      rank_after[i] = rank += count;
    }
    std::fill_n(rank_after + points.size(), lanes, rank);
    out[-1] = -1;
    out[size] = 1;
    total = size;
  }

  Index total = 0;
  Buffer observations;
  Ranks ranks;  // the number of observations up to each point
};

using RankedPair = std::array<Ranked, 2>;

void rank_pair(const std::array<Counts, 2>& counts, Index b,
               const std::array<UsedPoints, 2>& supports, Index column, RankedPair& pair) {
  if (b > 0 && counts[0].values.cols() == 1 && counts[1].values.cols() == 1) return;
  for (int side = 0; side < 2; ++side) {
    pair[side].expand(supports[side], column, counts[side].column(b), counts[side].total);
  }
}

// One side's part of the derivative. The padding's ranks do not change, so it adds nothing.
template <class Power>
double side_slope(Power power, const double* positions, const RankedPair& from,
                  const RankedPair& to, int side) {
  const auto total = static_cast<double>(from[side].total);
  const Vec ratio = splat(static_cast<double>(from[1 - side].total) / total);
  // These offsets round a level to the other sample's observation just below it, or just above.
  const Vec below = splat(0.5 - 0.5 / total);
  const Vec above = splat(0.5 + 0.5 / total);
  // Where both pairs tie, the first side steps first.
  const Vec tie_break = side == 0 ? below : above;
  const double* partners = from[1 - side].observations.data();
  const double* later_partners = to[1 - side].observations.data();
  const std::span ranks(from[side].ranks);
  const std::span later_ranks(to[side].ranks);
  Vec sum = splat(0);
  for (Index i = 0; i + lanes < std::ssize(ranks); i += lanes) {
    const Vec rank = hn::PromoteTo(tag, hn::LoadU(rank_tag, &ranks[i]));
    const Vec later_rank = hn::PromoteTo(tag, hn::LoadU(rank_tag, &later_ranks[i]));
    const Vec partner = hn::Clamp(look_up(later_partners, hn::MulAdd(later_rank, ratio, tie_break)),
                                  look_up(partners, hn::MulAdd(rank, ratio, below)),
                                  look_up(partners, hn::MulAdd(rank, ratio, above)));
    const Vec saving = hn::Sub(power(hn::Sub(load(positions + i), partner)),
                               power(hn::Sub(load(positions + i + 1), partner)));
    sum = hn::MulAdd(hn::Sub(later_rank, rank), saving, sum);
  }
  return sum_of(sum) / total;
}

}  // namespace

void segment_slopes(const Segments& segments, const std::array<UsedPoints, 2>& supports,
                    Index column, double weight, double p, std::span<PowerSum> sums) {
  thread_local RankedPair from;
  thread_local RankedPair to;
  for (Index b = 0; b < std::ssize(sums); ++b) {
    rank_pair(segments.from, b, supports, column, from);
    rank_pair(segments.to, b, supports, column, to);
    const double slope = with_power(p, [&](auto power) {
      return side_slope(power, &supports[0].positions(0, column), from, to, 0) +
             side_slope(power, &supports[1].positions(0, column), from, to, 1);
    });
    sums[b].add({weight * slope}, p);
  }
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(segment_slopes);

std::optional<Segments> Segments::of(const Batch& r, const Batch& s, const Batch& g,
                                     const Batch& h) {
  Segments segments;
  for (int side = 0; side < 2; ++side) {
    std::optional<Counts> start = Counts::of(side == 0 ? r : s);
    std::optional<Counts> end = start ? start->moved_by(side == 0 ? g : h) : std::nullopt;
    if (!end) return std::nullopt;
    segments.from[side] = std::move(*start);
    segments.to[side] = std::move(*end);
  }
  return segments;
}

void Segments::add_slopes(const std::array<UsedPoints, 2>& supports, const Vector& weights,
                          double p, std::span<PowerSum> sums) const {
  for (Index q = 0; q < weights.size(); ++q) {
    HWY_DYNAMIC_DISPATCH(segment_slopes)(*this, supports, q, weights[q], p, sums);
  }
}

}  // namespace pwinfer
#endif
