#include "transport/line/segments.hpp"

#include <bit>

#include "core/watch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/line/segments.cpp"
#include <hwy/foreach_target.h>

#include "transport/power-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

using Ranks = std::vector<std::int32_t>;

constexpr hn::Rebind<std::int32_t, Tag> rank_tag;
constexpr hn::RebindToSigned<Tag> index_tag;

// One sample along a line.
struct Ranked {
  // The observations in order, between two that lie beyond every point. The counts are one byte of
  // each word.
  void expand(const double* positions, std::span<const std::uint64_t> words, Index byte,
              Index size) {
    constexpr hn::CappedTag<double, 4> narrow;
    constexpr Index width = hn::MaxLanes(narrow);
    total = size;
    double* out = room_for(observations, total + 2 + 2 * lanes) + 1;
    ranks.resize(words.size() + lanes);
    std::int32_t* rank_after = ranks.data();
    Index rank = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const Index count = words[i] >> (8 * byte) & 0xFFU;
      hn::StoreU(hn::Set(narrow, positions[i]), narrow, out + rank);
      if (HWY_UNLIKELY(count > width)) std::fill_n(out + rank, count, positions[i]);
      rank_after[i] = rank += count;
    }
    std::fill_n(rank_after + words.size(), lanes, rank);
    out[-1] = -1;
    out[total] = 1;
  }

  Index total = 0;
  Buffer observations;
  Ranks ranks;  // the number of observations up to each point
};

using RankedPair = std::array<Ranked, 2>;

// The level after each of a vector of points, and the other sample's observations on either side.
struct Partners {
  Vec rank;
  Vec below;
  Vec above;
};

// Turns one sample's ranks into places in the other.
class RankMap {
 public:
  RankMap(Index own, Index other)
      : ratio_(static_cast<double>(other) / static_cast<double>(own)),
        half_step_(0.5 / static_cast<double>(own)),
        fixed_ratio_((other << 32U) / own) {}

  // The places nearly always lie within two vectors, and picking from those beats a gather.
  HWY_INLINE Partners partners(const std::int32_t* ranks, const double* observations) const {
    const Index first = ranks[0] * fixed_ratio_ >> 32U;
    const Vec rank = hn::PromoteTo(tag, hn::LoadU(rank_tag, ranks));
    const auto place = [&](double offset) {
      const Vec rounded = hn::Add(hn::MulAdd(rank, splat(ratio_), splat(offset)), splat(0x1.8p52));
      return hn::Sub(hn::BitCast(index_tag, rounded),
                     hn::Set(index_tag, std::bit_cast<Index>(0x1.8p52) + first));
    };
    const auto below = place(0.5 - half_step_);
    const auto above = place(0.5 + half_step_);
    const double* window = observations + first;
    if (HWY_UNLIKELY(!hn::AllTrue(index_tag, hn::Lt(above, hn::Set(index_tag, 2 * lanes))))) {
      return {rank, hn::GatherIndex(tag, window, below), hn::GatherIndex(tag, window, above)};
    }
    const std::array halves{load(window), load(window + lanes)};
    const auto pick = [&](auto index) {
      const auto lane = hn::IndicesFromVec(tag, hn::And(index, hn::Set(index_tag, lanes - 1)));
      return hn::IfThenElse(hn::RebindMask(tag, hn::Lt(index, hn::Set(index_tag, lanes))),
                            hn::TableLookupLanes(halves[0], lane),
                            hn::TableLookupLanes(halves[1], lane));
    };
    return {rank, pick(below), pick(above)};
  }

 private:
  double ratio_;
  double half_step_;
  Index fixed_ratio_;  // rounded down
};

// One side's part of the derivatives at the start and at the end. The padding's ranks do not
// change, so it adds nothing.
template <class Power>
std::array<double, 2> side_slopes(Power power, const double* positions, const RankedPair& from,
                                  const RankedPair& to, int side) {
  const RankMap map(from[side].total, from[1 - side].total);
  const std::span start_ranks(from[side].ranks);
  const std::span end_ranks(to[side].ranks);
  const double* start_observations = from[1 - side].observations.data();
  const double* end_observations = to[1 - side].observations.data();
  Vec start_sum = splat(0);
  Vec end_sum = splat(0);
  for (Index i = 0; i + lanes < std::ssize(start_ranks); i += lanes) {
    const Partners start = map.partners(&start_ranks[i], start_observations);
    const Partners end = map.partners(&end_ranks[i], end_observations);
    const auto saving = [&](const Partners& own, const Partners& other) {
      // Where both ends tie, the first side steps first.
      const Vec partner = hn::Clamp(side == 0 ? other.below : other.above, own.below, own.above);
      return hn::Sub(power(hn::Sub(load(positions + i), partner)),
                     power(hn::Sub(load(positions + i + 1), partner)));
    };
    const Vec crossing = hn::Sub(end.rank, start.rank);
    start_sum = hn::MulAdd(crossing, saving(start, end), start_sum);
    end_sum = hn::MulAdd(crossing, saving(end, start), end_sum);
  }
  const auto total = static_cast<double>(from[side].total);
  return {sum_of(start_sum) / total, sum_of(end_sum) / total};
}

}  // namespace

void segment_slopes(const std::array<Segments::Side, 2>& sides,
                    const std::array<UsedPoints, 2>& supports, const Vector& weights, double p,
                    std::span<PowerSum> sums) {
  const Index count = std::ssize(sums) / 2;
  RankedPair start;
  RankedPair end;
  std::array<std::vector<std::uint64_t>, 2> words;
  for (Index q = 0; q < weights.size(); ++q) {
    const auto expand = [&](Index sample, RankedPair& pair) {
      for (int side = 0; side < 2; ++side) {
        if (sample % 8 == 0) {
          const std::uint64_t* all = sides[side].words[sample / 8].data();
          words[side].resize(supports[side].points.size());
          std::ranges::transform(supports[side].points, words[side].begin(),
                                 [&](Index i) { return all[i]; });
        }
        pair[side].expand(&supports[side].positions(0, q), words[side], sample % 8,
                          sides[side].total);
      }
    };
    expand(0, start);
    for (Index b = 0; b < count; ++b) {
      heartbeat();
      expand(b + 1, end);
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

Segments::Segments(const CountPair& from, CountPair to) {
  const Index points = from[0].values.rows();
  for (int i = 0; i < 2; ++i) {
    Side& side = sides_[i];
    side.total = from[i].total;
    side.is_used.resize(points);
    const Counts ends = std::move(to[i]);
    for (Index sample = 0; sample <= ends.values.cols(); ++sample) {
      if (sample % 8 == 0) room_for(side.words.emplace_back(), points);
      const std::uint8_t* counts =
          sample == 0 ? from[i].values.data() : &ends.values(0, sample - 1);
      std::uint64_t* words = side.words.back().data();
      for (Index j = 0; j < points; ++j) words[j] |= std::uint64_t{counts[j]} << (sample % 8 * 8);
    }
    for (const auto& words : side.words) {
      for (Index j = 0; j < points; ++j) side.is_used[j] |= static_cast<char>(words[j] != 0);
    }
  }
}

void Segments::add_slopes(std::span<const Line> lines, double p, std::span<PowerSum> sums) const {
  std::array<UsedPoints, 2> supports;
  for (const Line& line : lines) {
    for (int side = 0; side < 2; ++side) line.select(sides_[side].is_used, supports[side]);
    HWY_DYNAMIC_DISPATCH(segment_slopes)(sides_, supports, line.weights, p, sums);
  }
}

}  // namespace pwinfer
#endif
