#pragma once

#include <array>
#include <optional>

#include "pwinfer/types.hpp"

namespace pwinfer {

/// Samples with few observations at any one point: a column of bytes for each.
/// Transport on a line then matches observations by rank, which is far cheaper than merging masses.
struct Counts {
  using Bytes = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic>;

  /// Room for that many samples.
  Counts(Index points, Index samples);

  /// One sample, unless some mass is no small multiple of the least.
  static std::optional<Counts> of(const Vector& mass);

  /// Stores `scale` times the weights, unless they are not small counts that suit ranks.
  [[nodiscard]] bool set(Index column, const Vector& weights, double scale = 1);

  Bytes values;
  std::vector<Index> totals;
};

using CountPair = std::array<Counts, 2>;

}  // namespace pwinfer
