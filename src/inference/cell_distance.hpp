#pragma once

#include "distance/integral.hpp"
#include "resampling/moves.hpp"
#include "transport/line/stretches.hpp"

namespace pwinfer {

/// The sliced distance between the two sides of a draw of blocks. Each line is cut into cells
/// without looking at the labels, and each block's rows are counted there once. All the draws on a
/// line are then one matrix product.
class CellDistance {
 public:
  /// `counts` has the observations at each point. The moves must outlive this object.
  CellDistance(const PointList& points, const Vector& counts, const DistanceOptions& options,
               std::span<const Moves* const> moves);

  /// For `count` draws from `first`. The parts must be among those counted.
  [[nodiscard]] Vector values(const Parts& parts, const Draw& draw, Index first, Index count) const;

  /// The counts are floats, and a small distance is a difference of them.
  static constexpr double accuracy = 1e-3;

 private:
  struct Table {
    Eigen::MatrixXf counts;  // a row for each part, the first group's first
    // For pairs of parts: each group's counts, and what a swap of each pair adds to the first's.
    std::array<Eigen::VectorXf, 2> observed;
    Eigen::MatrixXf swaps;
  };

  struct Line {
    Stretches cells;
    double weight = 0;
    std::vector<Table> tables;
  };

  void count(std::span<double> positions, const Vector& shares, Line& line) const;

  double p_;
  Index fineness_ = 1;
  double unit_ = 1;
  std::vector<const Parts*> parts_;
  std::vector<Order> orders_;  // of the tables' rows
  std::vector<Line> lines_;
};

}  // namespace pwinfer
