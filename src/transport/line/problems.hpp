#pragma once

#include "transport/line/solvers.hpp"

namespace pwinfer {

/// Exact transport on lines for a batch of problems: their costs, or their derivatives.
/// It picks a solver from the batch alone, and holds the batch in that solver's layout.
class LineProblems {
 public:
  /// For lines that hold that many `directions`. The batches must outlive this object. Empty `g`
  /// and `h` ask for the costs.
  LineProblems(double p, Index directions, const Batch& r, const Batch& s, const Batch& g,
               const Batch& h);

  [[nodiscard]] Index count() const { return std::max(r_.cols(), g_.cols()); }

  /// Whether lines must be passed to `prepare` first.
  [[nodiscard]] bool needs_tables() const { return solver_ == Solver::band; }

  /// Adds what makes large batches faster, where the space is small enough for it.
  static void prepare(Line& line, double p);

  /// Whether samples that are Counts had better be matched by rank than come here.
  static bool is_faster_by_rank(Index points, Index directions, double p);

  /// The memory of a prepared line.
  static double bytes(Index points, Index directions, double p);

  /// Adds each problem's result on every line to its entry in `sums`.
  void solve(std::span<const Line> lines, std::span<PowerSum> sums) const;

 private:
  enum class Solver { merge, band, walk };

  void solve_tiles(std::span<const Line> lines, std::span<PowerSum> sums) const;
  void solve_by_merging(const std::array<UsedPoints, 2>& supports, const Vector& weights,
                        std::span<PowerSum> sums) const;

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
