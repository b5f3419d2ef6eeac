#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/random.hpp"

namespace pwinfer {

/// Discrete distributions on whole numbers, each drawn in constant time (Walker 1977; Vose 1991).
class AliasTables {
 public:
  struct Table {
    std::uint32_t start = 0;
    std::uint32_t shift = 0;  ///< the table has 2^(32 - shift) slots
    std::int64_t lowest = 0;
  };

  /// Adds the distribution whose value `lowest + i` has a weight of `weights[i]`.
  Table add(std::span<const double> weights, std::int64_t lowest = 0);

  /// The high bits pick a slot and the low bits toss its coin. When they cannot decide the toss,
  /// `spare` gives more bits, so the draw is exact to double precision.
  std::int64_t draw(const Table& table, std::uint32_t bits, Stream& spare) const {
    const std::uint32_t own = bits >> table.shift;
    const std::uint32_t coin = bits - (own << table.shift);
    const Slot slot = slots_[table.start + own];
    if (coin == slot.threshold) [[unlikely]] {
      return table.lowest + (spare.uniform() < remainders_[table.start + own] ? own : slot.alias);
    }
    // A mask, because a branch on a coin is mispredicted.
    const std::uint32_t keep = -static_cast<std::uint32_t>(coin < slot.threshold);
    return table.lowest + (slot.alias ^ ((slot.alias ^ own) & keep));
  }

 private:
  struct Slot {
    std::uint32_t threshold;
    std::uint32_t alias;
  };

  std::vector<Slot> slots_;
  std::vector<double> remainders_;  // what rounding took from each threshold
};

}  // namespace pwinfer
