#pragma once

#include "core/buffer.hpp"
#include "core/sort.hpp"

namespace pwinfer {

/// The optimal plan on a line between two fixed distributions, whose points move.
class LinePlan {
 public:
  LinePlan(const Vector& r, const Vector& s, double p);

  /// Finds the plan for these positions, which are at most 1 apart. Returns its rooted cost.
  double solve(const Eigen::Ref<const Vector>& positions);

  /// The same plan's rooted cost with the points at other positions.
  double value_at(const Eigen::Ref<const Vector>& positions);

  /// Adds the gradient of the last result in the positions.
  void add_gradient(Eigen::Ref<Vector> gradient);

 private:
  // The points with mass.
  struct Side {
    Order points;
    std::vector<std::int64_t> masses;  // in fixed point, whose sums are exact and compare fast
    Order order;
    Vector positions;
    Vector sorted;
    std::vector<std::int64_t> levels;
  };

  void merge();
  double value();

  double p_;
  std::int64_t tolerance_;
  bool has_fixed_moves_ = true;  // whether each side's masses are equal, so no order changes them
  std::array<Side, 2> sides_;
  Index moves_ = 0;
  std::array<Order, 2> ranks_;  // of each move's ends
  Buffer masses_;
  Buffer pulls_;  // each move's length, and then the derivative in it, up to a factor
  double factor_ = 0;
};

}  // namespace pwinfer
