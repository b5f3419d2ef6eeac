#include "core/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>

namespace pwinfer {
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
  sorter()(values.data(), values.size(), hwy::SortAscending());
}

Vector sorted(Vector values) {
  sort_values(span_of(values));
  return values;
}

// The index rides in the key's lowest bits, which sorts twice as fast as pairs do. The rare values
// that differ only in those bits are put right afterwards.
Order sort_order(std::span<const double> values, std::span<double> sorted) {
  const std::size_t size = values.size();
  const std::uint64_t index_mask = std::bit_ceil(size) - 1;
  thread_local std::vector<std::uint64_t> buffer;
  buffer.resize(size);
  const std::span keys(buffer);
  for (std::size_t i = 0; i < size; ++i) keys[i] = (ordered_bits(values[i]) & ~index_mask) | i;
  sorter()(keys.data(), size, hwy::SortAscending());

  Order order(size);
  for (std::size_t i = 0; i < size; ++i) {
    order[i] = keys[i] & index_mask;
    sorted[i] = values[order[i]];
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
  return order;
}

}  // namespace pwinfer
