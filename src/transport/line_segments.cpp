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
  void expand(const UsedPoints& support, Index column, const Counts& samples, Index b) {
    const std::uint8_t* counts = samples.values.col(b).data();
    total = samples.total;
    constexpr hn::CappedTag<double, 4> narrow;
    constexpr std::int32_t width = hn::MaxLanes(narrow);
    const std::span points(support.points);
    const double* positions = support.positions.col(column).data();
    double* out = room_for(observations, total + 2 + 2 * lanes) + 1;
    ranks.resize(points.size() + lanes);
    std::int32_t* rank_after = ranks.data();
    Index rank = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (points.size() > 1 << 17)
        __builtin_prefetch(counts + points[std::min(i + 64, points.size() - 1)]);
      const Index count = counts[points[i]];
      const auto position = hn::Set(narrow, positions[i]);
      hn::StoreU(position, narrow, out + rank);
      if (HWY_UNLIKELY(count > width)) std::fill_n(out + rank, count, positions[i]);
      rank_after[i] = rank += count;
    }
    std::fill_n(rank_after + points.size(), lanes, rank);
    out[-1] = -1;
    out[total] = 1;
  }

  Index total = 0;
  Buffer observations;
  Ranks ranks;  // the number of observations up to each point
};

using RankedPair = std::array<Ranked, 2>;

// One side's part of the derivatives at the start and at the end. The padding's ranks do not
// change, so it adds nothing.
template <class Power>
std::array<double, 2> side_slopes(Power power, const double* positions, const RankedPair& from,
                                  const RankedPair& to, int side) {
  const auto total = static_cast<double>(from[side].total);
  const Vec ratio = splat(static_cast<double>(from[1 - side].total) / total);
  const double half_step = 0.5 / total;
  struct End {
    Vec rank;
    Vec below;  // the other sample's observations on either side of that level
    Vec above;
  };
  const auto end_at = [&](const RankedPair& pair, Index i) {
    const Vec rank = hn::PromoteTo(tag, hn::LoadU(rank_tag, &pair[side].ranks[i]));
    const double* partners = pair[1 - side].observations.data();
    return End{rank, look_up(partners, hn::MulAdd(rank, ratio, splat(0.5 - half_step))),
               look_up(partners, hn::MulAdd(rank, ratio, splat(0.5 + half_step)))};
  };
  std::array sums{splat(0), splat(0)};
  for (Index i = 0; i + lanes < std::ssize(from[side].ranks); i += lanes) {
    const std::array ends{end_at(from, i), end_at(to, i)};
    for (int e = 0; e < 2; ++e) {
      // Where both ends tie, the first side steps first.
      const Vec partner = hn::Clamp(side == 0 ? ends[1 - e].below : ends[1 - e].above,
                                    ends[e].below, ends[e].above);
      const Vec saving = hn::Sub(power(hn::Sub(load(positions + i), partner)),
                                 power(hn::Sub(load(positions + i + 1), partner)));
      sums[e] = hn::MulAdd(hn::Sub(ends[1].rank, ends[0].rank), saving, sums[e]);
    }
  }
  return {sum_of(sums[0]) / total, sum_of(sums[1]) / total};
}

}  // namespace

void segment_slopes(const CountPair& from, const CountPair& to,
                    const std::array<UsedPoints, 2>& supports, const Vector& weights, double p,
                    std::span<PowerSum> sums) {
  const Index count = to[0].values.cols();
  RankedPair start;
  RankedPair end;
  for (Index q = 0; q < weights.size(); ++q) {
    for (int side = 0; side < 2; ++side) start[side].expand(supports[side], q, from[side], 0);
    for (Index b = 0; b < count; ++b) {
      for (int side = 0; side < 2; ++side) end[side].expand(supports[side], q, to[side], b);
      for (int side = 0; side < 2; ++side) {
        const auto slopes = with_power(p, [&](auto power) {
          return side_slopes(power, &supports[side].positions(0, q), start, end, side);
        });
        sums[b].add({weights[q] * slopes[0]}, p);
        sums[count + b].add({weights[q] * slopes[1]}, p);
      }
    }
  }
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(segment_slopes);

Segments::Segments(CountPair from, CountPair to) : from_(std::move(from)), to_(std::move(to)) {
  for (int side = 0; side < 2; ++side) {
    Counts::Bytes most = from_[side].values;
    for (const auto column : to_[side].values.colwise()) most = most.cwiseMax(column);
    for (const std::uint8_t count : most.reshaped())
      is_used_[side].push_back(static_cast<char>(count > 0));
  }
}

void Segments::add_slopes(std::span<const Line> lines, double p, std::span<PowerSum> sums) const {
  std::array<UsedPoints, 2> supports;
  for (const Line& line : lines) {
    for (int side = 0; side < 2; ++side) line.select(is_used_[side], supports[side]);
    HWY_DYNAMIC_DISPATCH(segment_slopes)(from_, to_, supports, line.weights, p, sums);
  }
}

}  // namespace pwinfer
#endif
