#pragma once

#include <optional>

#include "pwinfer/types.hpp"

namespace pwinfer {

/// Probability vectors that are samples of `total` observations, with few at any one point.
/// Transport on a line then matches observations by rank, which is far cheaper than merging masses.
struct Counts {
  /// Nothing unless every mass is a small multiple of the first column's least.
  static std::optional<Counts> of(const Eigen::Ref<const Batch>& mass);

  /// The samples that `direction` leads to from these, if they are samples too.
  [[nodiscard]] std::optional<Counts> moved_by(const Batch& direction) const;

  /// A single column stands for all.
  [[nodiscard]] const std::uint8_t* column(Index b) const {
    return values.col(std::min(b, values.cols() - 1)).data();
  }

  Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic> values;
  Index total = 0;
};

}  // namespace pwinfer
