#pragma once

#include "transport/line/choice.hpp"
#include "transport/line/merge.hpp"

namespace pwinfer {

/// Exact transport on lines for a batch of problems: their costs, or their derivatives.
/// It holds the batch in its solver's layout.
class LineProblems {
 public:
  /// The batches must outlive this object. Empty `g` and `h` ask for the costs.
  LineProblems(LineSolver solver, double p, const Batch& r, const Batch& s, const Batch& g,
               const Batch& h);

  [[nodiscard]] Index count() const { return count_; }

  /// Whether lines must be passed to `prepare` first.
  [[nodiscard]] bool needs_tables() const { return solver_ == LineSolver::band; }

  /// Adds what makes large batches faster, where the space is small enough for it.
  static void prepare(Line& line, double p);

  /// The memory of a prepared line.
  static double bytes(Index points, Index directions, double p);

  /// Adds each problem's result on every line to its entry in `sums`.
  void solve(std::span<const Line> lines, std::span<PowerSum> sums) const;

 private:
  LineSolver solver_;
  double p_;
  const Batch& r_;
  const Batch& s_;
  Index count_;
  std::array<Buffer, 4> tiles_;  // r, s, g and h, for the band and the walk
  MergeBatch merges_;
};

}  // namespace pwinfer
