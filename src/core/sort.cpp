#include "core/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "core/buffer.hpp"
#include "core/watch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sort.cpp"
#include <hwy/foreach_target.h>

#include "core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {

// Ranks a few values by counting the smaller ones. On so few, Highway's sort spends longer on
// seeding itself. Returns false if they are too many. `order` may be null, and `sorted` the values.
bool sort_few(std::span<const double> values, double* sorted, std::uint32_t* order) {
  constexpr Index most = 12 * lanes;
  const Index size = std::ssize(values);
  if (size > most) return false;
  std::array<double, most> copy;
  std::array<double, most> ranks;
  std::array<std::uint8_t, most> ties{};
  store(splat(0), &copy[std::max<Index>(size - 1, 0) / (2 * lanes) * 2 * lanes]);
  store(splat(0), &copy[std::max<Index>(size - 1, 0) / (2 * lanes) * 2 * lanes + lanes]);
  std::ranges::copy(values, copy.begin());
  for (Index i = 0; i < size; i += 2 * lanes) {
    const std::array own{load(&copy[i]), load(&copy[i + lanes])};
    std::array below{splat(0), splat(0)};
    for (Index j = 0; j < size; ++j) {
      for (Index v = 0; v < 2; ++v) {
        below[v] =
            hn::IfThenElse(hn::Lt(splat(copy[j]), own[v]), hn::Add(below[v], splat(1)), below[v]);
      }
    }
    store(below[0], &ranks[i]);
    store(below[1], &ranks[i + lanes]);
  }
  for (Index i = 0; i < size; ++i) {
    const auto rank = static_cast<Index>(ranks[i]);
    const Index place = rank + ties[rank]++;
    sorted[place] = copy[i];
    if (order != nullptr) order[place] = i;
  }
  return true;
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(sort_few);

namespace {

const hwy::Sorter& sorter() {
  thread_local const hwy::Sorter instance;
  return instance;
}

// An integer that orders as the double does.
std::uint64_t ordered_bits(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);
  return bits ^ (-(bits >> 63U) | std::uint64_t{1} << 63U);
}

}  // namespace

void sort_values(std::span<double> values) {
  if (HWY_DYNAMIC_DISPATCH(sort_few)(values, values.data(), nullptr)) return;
  sorter()(values.data(), values.size(), hwy::SortAscending());
}

Vector sorted(Vector values) {
  sort_values(span_of(values));
  return values;
}

TaggedValues::TaggedValues(std::span<double> values)
    : keys_(reinterpret_cast<Key*>(values.data())), tag_(std::bit_ceil(values.size()) - 1) {
  heartbeat();
  Key* const keys = keys_;
  const std::uint64_t tag = tag_;
  for (std::size_t i = 0; i < values.size(); ++i) keys[i] = (ordered_bits(values[i]) & ~tag) | i;
  sorter()(keys, values.size(), hwy::SortAscending());
}

// The index rides in the key's lowest bits, which sorts twice as fast as pairs do. The rare values
// that differ only in those bits are put right afterwards.
Order sort_order(std::span<const double> values, std::span<double> sorted, Order order) {
  const std::size_t size = values.size();
  order.resize(size);
  if (HWY_DYNAMIC_DISPATCH(sort_few)(values, sorted.data(), order.data())) return order;
  const std::uint64_t index_mask = std::bit_ceil(size) - 1;
  heartbeat();
  thread_local std::vector<std::uint64_t> buffer;
  const std::span keys(room_for(buffer, std::ssize(values)), size);
  for (std::size_t i = 0; i < size; ++i) keys[i] = (ordered_bits(values[i]) & ~index_mask) | i;
  sorter()(keys.data(), size, hwy::SortAscending());

  for (std::size_t i = 0; i < size; ++i) {
    const std::uint64_t index = order[i] = keys[i] & index_mask;
    sorted[i] = values[index];
  }
  for (std::size_t i = 1; i < size; ++i) {
    if (sorted[i] >= sorted[i - 1]) continue;
    std::size_t first = i;
    std::size_t last = i;
    while (first > 0 && (keys[first - 1] ^ keys[i]) <= index_mask) --first;
    while (last < size && (keys[last] ^ keys[i]) <= index_mask) ++last;
    std::stable_sort(order.data() + first, order.data() + last,
                     [&](std::uint32_t a, std::uint32_t b) { return values[a] < values[b]; });
    for (std::size_t j = first; j < last; ++j) sorted[j] = values[order[j]];
  }
  release_if_large(buffer);
  return order;
}

}  // namespace pwinfer
#endif
