#pragma once

#include "core/power_sum.hpp"
#include "core/support.hpp"

namespace pwinfer {

/// Exact transport for a batch of problems: their costs, or their derivatives.
///
/// Problems that share most of their cells restart from the optimal basis of their average, which
/// is close to the population. The others are solved on their own cells.
class ExactProblems {
 public:
  /// Empty `g` and `h` ask for the costs. `r` and `s` may be one column that all directions share.
  ExactProblems(double p, const Batch& r, const Batch& s, const Batch& g, const Batch& h);

  [[nodiscard]] Index count() const { return std::max(r_.cols(), g_.cols()); }

  /// Adds each problem's result, with the points at those positions, to its entry in `sums`.
  void solve(const Eigen::Ref<const Matrix>& points, std::span<PowerSum> sums) const;

  /// The same, as p-th roots.
  [[nodiscard]] Vector roots(const Eigen::Ref<const Matrix>& points) const;

 private:
  double p_;
  Order rows_;
  Order columns_;
  Batch r_;  // these four are cut down to the rows and the columns
  Batch s_;
  Batch g_;
  Batch h_;
  bool shares_cells_;
};

}  // namespace pwinfer
