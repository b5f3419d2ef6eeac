#pragma once

#include <vector>

#include "core/alias.hpp"

namespace pwinfer {

/// Draws the cell counts of a sample of fixed size, exactly.
///
/// Independent Poisson counts (binomial, without replacement) are, given their total, a sample of
/// that size. So aim a little short, start again on an overshoot, and top up with single draws.
/// The time follows the number of cells, not the size of the sample.
class Sampler {
 public:
  /// Multinomial: `size` independent draws with probabilities proportional to `weights`.
  static Sampler with_replacement(const Vector& weights, Index size);

  /// Multivariate hypergeometric: `size` of the observations in `counts`, at most half of them.
  static Sampler without_replacement(const Vector& counts, Index size);

  /// `spare` is drawn from in rare ties, and must be a different stream.
  void draw(Stream& stream, Stream& spare, Eigen::Ref<Vector> counts) const;

 private:
  Sampler(const Vector& weights, Index size, bool replace);

  [[nodiscard]] double bulk_rate(Index missing) const;
  void tabulate_bulk();
  Index draw_tabulated_bulk(Stream& stream, Stream& spare, double* counts) const;
  Index draw_bulk(Index missing, Stream& stream, double* counts) const;
  void top_up(Index missing, Stream& stream, Stream& spare, double* counts) const;

  struct Cell {
    Index index;
    double weight;
    AliasTables::Table bulk;
  };

  Index size_;
  bool replace_;
  bool tabulated_ = false;
  double total_ = 0;
  std::vector<Cell> cells_;  // those with some weight
  AliasTables tables_;
  AliasTables::Table single_;
};

}  // namespace pwinfer
