#pragma once

#include "core/power_sum.hpp"
#include "transport/line/counts.hpp"
#include "transport/line/line.hpp"

namespace pwinfer {

/// The cost's derivatives at both ends of the segments from one pair of samples to many others.
///
/// Mass that crosses the gap after a point keeps its partner, which has the same rank in the other
/// sample. Where that rank falls between two observations, the step along the segment breaks the
/// tie: the partner is the one at the segment's other end, clamped between the two.
class Segments {
 public:
  Segments(const CountPair& from, CountPair to);

  /// `sums` has the derivatives at the start, and then those at the ends.
  void add_slopes(std::span<const Line> lines, double p, std::span<PowerSum> sums) const;

  struct Side {
    /// A word holds a point's counts in eight samples, so that one read serves them all. The first
    /// sample is the start.
    std::vector<std::vector<std::uint64_t>> words;
    std::vector<char> is_used;
    Index total = 0;
  };

 private:
  std::array<Side, 2> sides_;
};

}  // namespace pwinfer
