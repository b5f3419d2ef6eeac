// The combined test's one kernel: each cell's sum of r - s, with the draws in the SIMD lanes.
#pragma once

#include <functional>

#include "core/buffer.hpp"
#include "inference/combined/cells.hpp"
#include "resampling/moves.hpp"

namespace pwinfer {

/// A number for each draw, in columns.
using Lanes = Eigen::ArrayXXf;

struct ScoredCells {
  Cells cells;
  Matrix scores;  ///< a row for each cell
};

/// The points of a line, cell by cell, and the cells' scores.
struct ScoredLine {
  explicit ScoredLine(const ScoredCells& line);

  static constexpr Index padding = 24;  ///< further points, for prefetches

  /// The fullest cell comes last and has no end, since its sum follows from the others.
  Order points;
  Order ends;
  Eigen::MatrixXf scores;
};

/// Many draws of r - s, in tiles that stay in the cache.
class Contrasts {
 public:
  static constexpr Index tile = 128;

  /// Makes a function that writes a draw's contrast of the parts. Each thread gets its own.
  using Writer = std::function<void(Index lane, Eigen::Ref<Vector> out)>;
  /// `counts` has the observations at each point. The moves must outlive this object.
  Contrasts(const Moves& moves, const Vector& counts, Index draws,
            const std::function<Writer()>& writer);

  /// The memory of one draw.
  static double bytes(const Moves& moves, const Vector& counts);

  /// The draws, rounded up to whole tiles.
  [[nodiscard]] Index lanes() const { return steps_.size(); }

  /// For each score of each line, a column with every draw's sum over the points.
  void sum(std::span<const ScoredCells> cut_lines, Lanes& out) const;

 private:
  void fill_tiles(const Parts& parts, const Vector& counts, Index draws,
                  const std::function<Writer()>& writer);

  template <class Number>
  using Tiles =
      std::vector<Number, boost::noinit_adaptor<boost::alignment::aligned_allocator<Number, 64>>>;

  const Parts* blocks_;        // null if the draws are held for each point
  Eigen::MatrixXf of_blocks_;  // a row for each draw
  double unit_ = 1;            // what 1 stands for there
  Index points_;
  Tiles<std::uint16_t> bytes_;  // the first half of a tile's draws in the low bytes
  Tiles<float> floats_;
  Eigen::ArrayXf steps_;  // what 1 stands for in each draw
};

/// Adds exp(square / 2), the likelihood ratio of a sum whose square that is.
void add_likelihoods(const Eigen::Ref<const Eigen::ArrayXf>& squares, float* totals);

}  // namespace pwinfer
