// Solvers for samples of equally heavy observations, whose optimal plan matches them by rank.
#pragma once

#include "transport/line/counts.hpp"
#include "transport/line/line.hpp"

namespace pwinfer {

/// One pair. Its cost needs only the sorted positions, and not the order of the points.
class Observations {
 public:
  /// Nothing unless both sides are Counts.
  static std::optional<Observations> of(const Vector& r, const Vector& s, double p);

  [[nodiscard]] double cost(const Eigen::Ref<const Vector>& projections) const;

  /// Each side's points, one for each observation.
  std::array<Order, 2> points;
  double p = 2;
  std::array<bool, 2> is_run{};  ///< whether they follow one another
};

/// The costs of many pairs. A point has a slot for each observation that any of them puts there,
/// and a slot has a bit for each pair. Packing the slots whose bit is set sorts that pair's sample.
class ObservationBatch {
 public:
  explicit ObservationBatch(const CountPair& pairs);

  void add_costs(std::span<const Line> lines, double p, std::span<PowerSum> sums) const;

  struct Slots {
    Order starts;  ///< of each point's slots, and their end
    std::vector<std::uint64_t> bits;
  };

 private:
  std::vector<std::array<Slots, 2>> groups_;  // of 64 pairs
  std::array<std::vector<Index>, 2> totals_;
};

}  // namespace pwinfer
