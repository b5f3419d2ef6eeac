// The combined test's one kernel: each cell's sum of r - s, with the draws in the SIMD lanes.
#pragma once

#include <functional>

#include "core/buffer.hpp"
#include "inference/combined/cells.hpp"

namespace pwinfer {

/// A number for each draw, in columns.
using Lanes = Eigen::ArrayXXf;

/// The points of a line, cell by cell, and the cells' scores.
struct ScoredLine {
  /// `cell_scores` has a row for each cell.
  ScoredLine(const Cells& cells, const Matrix& cell_scores);

  static constexpr Index padding = 24;  ///< further points, for prefetches

  Order points;  ///< the fullest cell comes last and has no end, since its sum follows from the
                 ///< others
  Order ends;
  Eigen::MatrixXf scores;
};

/// Many draws of r - s, in tiles that stay in the cache.
class Contrasts {
 public:
  static constexpr Index tile = 128;

  /// Whether points with those numbers of observations keep enough digits in a byte.
  static bool fit_bytes(const Vector& counts);

  /// Makes a function that writes a draw. Each thread gets its own.
  using Writer = std::function<void(Index lane, Eigen::Ref<Vector> out)>;
  Contrasts(const Vector& counts, Index draws, const std::function<Writer()>& writer);

  /// The draws, rounded up to whole tiles.
  [[nodiscard]] Index lanes() const { return steps_.size(); }

  /// For each score of each line, a column with every draw's sum over the points.
  void sum(std::span<const ScoredLine> lines, Lanes& out) const;

 private:
  template <class Number>
  using Tiles =
      std::vector<Number, boost::noinit_adaptor<boost::alignment::aligned_allocator<Number, 64>>>;

  Index points_;
  Tiles<std::uint16_t> bytes_;  // the first half of a tile's draws in the low bytes
  Tiles<float> floats_;
  Eigen::ArrayXf steps_;  // what 1 stands for in each draw
};

/// Adds exp(square / 2), the likelihood ratio of a sum whose square that is.
void add_likelihoods(const Eigen::Ref<const Eigen::ArrayXf>& squares, float* totals);

}  // namespace pwinfer
