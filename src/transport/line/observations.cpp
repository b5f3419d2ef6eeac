#include "transport/line/observations.hpp"

#include "core/watch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/line/observations.cpp"
#include <hwy/foreach_target.h>

#include "transport/line/shuffles-inl.hpp"
#include "transport/power-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

constexpr hn::RebindToUnsigned<Tag> bits_tag;

template <class Power>
double paired_cost(Power power, const double* x, const double* y, Index size) {
  const auto cost = [&](Index i) { return power(hn::Sub(load(x + i), load(y + i))); };
  Vec even = splat(0);
  Vec odd = splat(0);
  Index i = 0;
  for (; i + 2 * lanes <= size; i += 2 * lanes) {
    even = hn::Add(even, cost(i));
    odd = hn::Add(odd, cost(i + lanes));
  }
  for (; i < size; i += lanes) {
    even = hn::Add(even, hn::IfThenElseZero(hn::FirstN(tag, size - i), cost(i)));
  }
  return sum_of(hn::Add(even, odd)) / static_cast<double>(size);
}

// With n > m, x[i] spans the levels from i m to (i + 1) m, and y[j] those from j n to (j + 1) n.
// So each x goes to one y or to two neighbours, and a vector of x meets at most one vector of y.
template <class Power>
double split_cost(Power power, std::span<const double> x, std::span<const double> y) {
  const auto n = static_cast<double>(x.size());
  const auto m = static_cast<double>(y.size());
  const Vec rounder = splat(0x1.8p52);
  Vec level = hn::Mul(hn::Iota(tag, 0), splat(m));
  Vec sum = splat(0);
  for (std::size_t i = 0; i < x.size(); i += lanes) {
    const Vec shifted = hn::Add(hn::MulAdd(level, splat(1 / n), splat(0.5 / n - 0.5)), rounder);
    const auto rank = hn::Sub(hn::BitCast(bits_tag, shifted), hn::BitCast(bits_tag, rounder));
    const std::uint64_t first = hn::GetLane(rank);
    const auto partner = hn::Sub(rank, hn::Set(bits_tag, first));
    const auto cost = [&](const double* window) {
      return power(hn::Sub(load(&x[i]), pick(window, partner)));
    };
    const Vec room = hn::MulAdd(hn::Sub(shifted, rounder), splat(n), hn::Sub(splat(n), level));
    const Vec share = hn::Min(room, splat(m));
    const Vec both = hn::MulAdd(share, cost(y.data() + first),
                                hn::Mul(hn::Sub(splat(m), share), cost(y.data() + first + 1)));
    sum = hn::Add(sum, hn::IfThenElseZero(hn::FirstN(tag, x.size() - i), both));
    level = hn::Add(level, splat(lanes * m));
  }
  return sum_of(sum) / (n * m);
}

}  // namespace

// Both samples are sorted, and followed by a vector of finite numbers.
double matched_cost(std::span<const double> x, std::span<const double> y, double p) {
  if (x.size() < y.size()) std::swap(x, y);
  return with_power(p, [&](auto power) {
    return x.size() == y.size() ? paired_cost(power, x.data(), y.data(), std::ssize(x))
                                : split_cost(power, x, y);
  });
}

// Packs the positions whose slot has that bit. Slots come in whole vectors.
void pack(std::span<const std::uint64_t> slots, const double* positions, Index bit, double* out) {
  const auto wanted = hn::Set(bits_tag, std::uint64_t{1} << bit);
  for (std::size_t i = 0; i < slots.size(); i += lanes) {
    const auto has_bit = hn::TestBit(hn::LoadU(bits_tag, &slots[i]), wanted);
    out += store_packed(tag, load(positions + i), hn::RebindMask(tag, has_bit), out);
  }
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(matched_cost);
HWY_EXPORT(pack);

namespace {

constexpr Index group_size = 64;
constexpr Index padding = 8;

// Room for both samples, which a thread keeps while it is small.
class Room {
 public:
  Room() = default;
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;
  ~Room() {
    for (RawBuffer& buffer : buffers()) release_if_large(buffer);
  }

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): it lasts as long as the room.
  std::span<double> for_sample(Index size, int side) {
    double* start = room_for(buffers()[side], size + padding);
    std::fill_n(start + size, padding, 0);
    return {start, static_cast<std::size_t>(size)};
  }

 private:
  static std::array<RawBuffer, 2>& buffers() {
    thread_local std::array<RawBuffer, 2> own;
    return own;
  }
};

ObservationBatch::Slots slots_for(const Counts& counts, Index first, Index last) {
  const Index points = counts.values.rows();
  Counts::Bytes most = counts.values.col(first);
  for (Index b = first + 1; b < last; ++b) most = most.cwiseMax(counts.values.col(b));
  ObservationBatch::Slots slots;
  room_for(slots.starts, points + 1);
  for (Index i = 0; i < points; ++i) slots.starts[i + 1] = slots.starts[i] + most(i);
  room_for(slots.bits, slots.starts.back() + 1);
  // Mark each count's last slot, and then pass the marks down.
  for (Index b = first; b < last; ++b) {
    heartbeat();
    const std::uint8_t* count = counts.values.col(b).data();
    for (Index i = 0; i < points; ++i) {
      const auto is_filled = static_cast<std::uint64_t>(count[i] > 0);
      slots.bits[slots.starts[i] + count[i] - is_filled] |= is_filled << (b - first);
    }
  }
  for (Index i = 0; i < points; ++i) {
    for (Index k = Index{slots.starts[i + 1]} - 1; k > slots.starts[i]; --k) {
      slots.bits[k - 1] |= slots.bits[k];
    }
  }
  return slots;
}

// One side's slots in their order along a line.
struct SlotLine {
  void fill(const ObservationBatch::Slots& slots, const Line& line, Index column) {
    const Index size = slots.starts.back();
    room_for(bits, (size / padding + 1) * padding);
    bits.resize((size / padding + 1) * padding);
    double* out = room_for(positions, std::ssize(bits));
    const double* along = line.positions.col(column).data();
    Index filled = 0;
    for (Index i = 0; i < line.size(); ++i) {
      // On a large space each of these two reads misses the cache.
      __builtin_prefetch(&slots.starts[line.order[std::min(i + 48, line.size() - 1)]]);
      __builtin_prefetch(&slots.bits[slots.starts[line.order[std::min(i + 24, line.size() - 1)]]]);
      const std::uint32_t point = line.order[i];
      for (Index k = slots.starts[point]; k < slots.starts[point + 1]; ++k, ++filled) {
        bits[filled] = slots.bits[k];
        out[filled] = along[i];
      }
    }
    std::fill(bits.begin() + size, bits.end(), 0);
  }

  void write_sample(Index bit, double* out) const {
    HWY_DYNAMIC_DISPATCH(pack)(bits, positions.data(), bit, out);
  }

  std::vector<std::uint64_t, boost::alignment::aligned_allocator<std::uint64_t, 64>> bits;
  Buffer positions;
};

}  // namespace

std::optional<Observations> Observations::of(const Vector& r, const Vector& s, double p) {
  Observations observations{{}, p};
  for (int side = 0; side < 2; ++side) {
    const std::optional<Counts> counts = Counts::of(side == 0 ? r : s);
    if (!counts) return std::nullopt;
    Order& points = observations.points[side];
    points.resize(counts->totals[0] + 1);
    for (Index i = 0, filled = 0; i < r.size(); filled += counts->values(i++)) {
      points[filled] = i;  // overwritten if the point is empty, which saves a branch
      for (Index k = 1; k < counts->values(i); ++k) points[filled + k] = i;
    }
    points.pop_back();
    observations.is_run[side] =
        counts->values.maxCoeff() == 1 && points.back() - points[0] + 1 == counts->totals[0];
  }
  return observations;
}

double Observations::cost(const Eigen::Ref<const Vector>& projections) const {
  Room room;
  std::array<std::span<double>, 2> samples;
  for (int side = 0; side < 2; ++side) {
    samples[side] = room.for_sample(std::ssize(points[side]), side);
    if (is_run[side]) {
      std::copy_n(projections.data() + points[side][0], points[side].size(), samples[side].begin());
    } else {
      std::ranges::transform(points[side], samples[side].begin(),
                             [&](Index point) { return projections[point]; });
    }
    sort_values(samples[side]);
  }
  return HWY_DYNAMIC_DISPATCH(matched_cost)(samples[0], samples[1], p);
}

ObservationBatch::ObservationBatch(const CountPair& pairs)
    : totals_{pairs[0].totals, pairs[1].totals} {
  const Index count = pairs[0].values.cols();
  for (Index first = 0; first < count; first += group_size) {
    const Index last = std::min(first + group_size, count);
    groups_.push_back({slots_for(pairs[0], first, last), slots_for(pairs[1], first, last)});
  }
}

void ObservationBatch::add_costs(std::span<const Line> lines, double p,
                                 std::span<PowerSum> sums) const {
  std::array<SlotLine, 2> sides;
  Room room;
  std::array<std::span<double>, 2> samples;
  const auto add_direction = [&](const Line& line, Index column) {
    for (Index b = 0; b < std::ssize(sums); ++b) {
      for (int side = 0; side < 2; ++side) {
        if (b % group_size == 0) sides[side].fill(groups_[b / group_size][side], line, column);
        samples[side] = room.for_sample(totals_[side][b], side);
        sides[side].write_sample(b % group_size, samples[side].data());
      }
      const double cost = HWY_DYNAMIC_DISPATCH(matched_cost)(samples[0], samples[1], p);
      sums[b].add({line.weights[column] * cost}, p);
    }
  };
  for (const Line& line : lines) {
    for (Index q = 0; q < line.weights.size(); ++q) add_direction(line, q);
    heartbeat();
  }
}

}  // namespace pwinfer
#endif
