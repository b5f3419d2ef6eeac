#pragma once

#include <array>

#include "transport/line/bundle.hpp"
#include "transport/line/line.hpp"

namespace pwinfer {

/// The solver for any masses and any order, in linear time. It asks for costs, unless it is given
/// directions.
struct MergeBatch {
  using Columns = Eigen::Ref<const Batch>;

  /// Adds one bundle's worth of problems.
  void add_masses(const Columns& r, const Columns& s, const std::array<Vector, 2>& totals);

  /// Asks for their derivatives along (g, h).
  void add_directions(const Columns& g, const Columns& h);

  /// How much of the masses each line reads.
  [[nodiscard]] Index bytes_read() const;

  /// Adds the results on every line to `sums`.
  void solve(std::span<const Line> lines, double p, std::span<PowerSum> sums) const;

  std::vector<BundlePair> masses;
  std::vector<BundlePair> directions;
  std::array<std::vector<char>, 2> is_used;  ///< for each side, where some weight is not zero
};

}  // namespace pwinfer
