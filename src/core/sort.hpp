#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "pwinfer/types.hpp"

namespace pwinfer {

using Order = std::vector<std::uint32_t>;

/// Sorts in place, with SIMD.
void sort_values(std::span<double> values);

Vector sorted(Vector values);

/// The indices of `values` in ascending order, which it writes to `sorted`. Ties are broken in
/// the same way on every call. Passing an earlier result saves its allocation.
Order sort_order(std::span<const double> values, std::span<double> sorted, Order order = {});

/// Sorts values where they lie, each with its index in place of its lowest bits. That leaves
/// 27 bits of a value among 32 million, and takes no other memory.
class TaggedValues {
 public:
  explicit TaggedValues(std::span<double> values);

  [[nodiscard]] Index index(Index rank) const { return static_cast<Index>(keys_[rank] & tag_); }
  [[nodiscard]] bool is_tied(Index a, Index b) const { return (keys_[a] ^ keys_[b]) <= tag_; }
  [[nodiscard]] double value(Index rank) const {
    const std::uint64_t key = keys_[rank];
    return std::bit_cast<double>((key ^ (-(~key >> 63U) | std::uint64_t{1} << 63U)) & ~tag_);
  }

  /// Writes that byte at the index of each value from rank `first` up to `end`.
  void mark(Index first, Index end, std::uint8_t byte, std::uint8_t* out) const {
    const std::uint64_t tag = tag_;
    for (const Key *key = keys_ + first, *last = keys_ + end; key != last; ++key) {
      if (last - key > 32) __builtin_prefetch(out + (key[32] & tag), 1);
      out[*key & tag] = byte;
    }
  }

 private:
  using Key [[gnu::may_alias]] = std::uint64_t;

  Key* keys_;
  std::uint64_t tag_;
};

inline std::span<double> span_of(Vector& v) {
  return {v.data(), static_cast<std::size_t>(v.size())};
}

inline std::span<const double> column_of(const Matrix& m, Index j) {
  return {m.col(j).data(), static_cast<std::size_t>(m.rows())};
}

inline std::span<double> column_of(Matrix& m, Index j) {
  return {m.col(j).data(), static_cast<std::size_t>(m.rows())};
}

}  // namespace pwinfer
