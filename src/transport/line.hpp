#pragma once

#include <span>

#include "core/buffer.hpp"
#include "core/power_sum.hpp"
#include "core/sort.hpp"

namespace pwinfer {

/// The points of a space in their order along a direction, which all replications share.
///
/// Directions with the same order have the same optimal plan, so a line may hold several. Moving
/// mass from rank i to rank j then costs the sum over q of weights[q] |positions(i, q) -
/// positions(j, q)|^p. Positions are at most 1 apart.
struct Line {
  /// `projections` has a row for each point and a column for each direction.
  Line(const Eigen::Ref<const Matrix>& projections, Vector direction_weights);
  Line() = default;

  [[nodiscard]] Index size() const { return positions.rows(); }

  Order order;
  Matrix positions;
  Vector weights;
  Buffer table;  ///< the band solver's coefficients, once LineProblems::prepare has added them
};

/// Exact transport on lines for a batch of problems: their costs, or their derivatives.
/// It picks a solver from the sizes alone, and holds the batch in that solver's layout.
class LineProblems {
 public:
  /// The arguments must outlive this object. Empty `g` and `h` ask for the costs.
  LineProblems(double p, const Batch& r, const Batch& s, const Batch& g, const Batch& h);

  [[nodiscard]] Index count() const { return std::max(r_.cols(), g_.cols()); }

  /// Whether lines must be passed to `prepare` first.
  [[nodiscard]] bool needs_tables() const { return solver_ == Solver::band; }

  /// Adds what makes large batches faster, where the space is small enough for it.
  static void prepare(Line& line, double p);

  /// The memory of a prepared line.
  static double bytes(Index points, Index directions, double p);

  /// Adds each problem's result on every line to its entry in `sums`.
  void solve(std::span<const Line> lines, std::span<PowerSum> sums) const;

 private:
  enum class Solver { merge, band, walk };

  void solve_by_merging(const Line& line, std::span<PowerSum> sums) const;

  double p_;
  const Batch& r_;
  const Batch& s_;
  const Batch& g_;
  const Batch& h_;
  double tolerance_;
  Solver solver_ = Solver::merge;
  std::array<Buffer, 4> tiles_;   // r, s, g and h, for the solvers with lanes
  std::array<Batch, 2> stepped_;  // r and s after a short step along g and h, for merging
  std::array<std::vector<char>, 2> is_used_;  // for each side, where some problem has mass
};

}  // namespace pwinfer
