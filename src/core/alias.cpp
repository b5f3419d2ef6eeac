#include "core/alias.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace pwinfer {

AliasTables::Table AliasTables::add(std::span<const double> weights, std::int64_t lowest) {
  const auto size = std::bit_ceil(std::max<std::uint32_t>(weights.size(), 2));
  const Table table{static_cast<std::uint32_t>(slots_.size()),
                    static_cast<std::uint32_t>(32 - std::countr_zero(size)), lowest};
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<double> share(size);
  std::ranges::transform(weights, share.begin(), [&](double w) { return w / total * size; });

  // Rounding can leave a slot unpaired. Its alias is then the mode, never an impossible value.
  const auto mode = static_cast<std::uint32_t>(std::ranges::max_element(share) - share.begin());
  std::vector<std::uint32_t> alias(size, mode);
  std::vector<std::uint32_t> poor;
  std::vector<std::uint32_t> rich;
  for (std::uint32_t i = 0; i < size; ++i) (share[i] < 1 ? poor : rich).push_back(i);
  while (!poor.empty() && !rich.empty()) {
    const std::uint32_t taker = poor.back();
    const std::uint32_t giver = rich.back();
    poor.pop_back();
    alias[taker] = giver;
    share[giver] -= 1 - share[taker];
    if (share[giver] < 1) {
      rich.pop_back();
      poor.push_back(giver);
    }
  }

  const auto coins = static_cast<double>(std::uint32_t{1} << table.shift);
  for (std::uint32_t i = 0; i < size; ++i) {
    const double threshold = std::min(share[i], 1.0) * coins;
    slots_.push_back({static_cast<std::uint32_t>(threshold), alias[i]});
    remainders_.push_back(threshold - slots_.back().threshold);
  }
  return table;
}

}  // namespace pwinfer
