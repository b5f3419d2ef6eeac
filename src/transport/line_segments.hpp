#pragma once

#include "core/power_sum.hpp"
#include "transport/counts.hpp"
#include "transport/line.hpp"

namespace pwinfer {

/// The cost's derivatives at both ends of the segments from one pair of samples to many others.
///
/// Mass that crosses the gap after a point keeps its partner, which has the same rank in the other
/// sample. Where that rank falls between two observations, the step along the segment breaks the
/// tie: the partner is the one at the segment's other end, clamped between the two.
class Segments {
 public:
  Segments(CountPair from, CountPair to);

  /// `sums` has the derivatives at the start, and then those at the ends.
  void add_slopes(std::span<const Line> lines, double p, std::span<PowerSum> sums) const;

 private:
  CountPair from_;
  CountPair to_;
  std::array<std::vector<char>, 2> is_used_;
};

}  // namespace pwinfer
