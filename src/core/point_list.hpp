#pragma once

#include <algorithm>
#include <array>

#include "core/loops.hpp"
#include "core/sort.hpp"
#include "pwinfer/samples.hpp"

namespace pwinfer {

/// Points that are read where they lie: rows of one or two matrices, which must outlive the list.
/// On large clouds a copy would take as long as a distance.
class PointList {
 public:
  PointList() = default;

  /// These throw an InputError unless the points are finite and within the limits.
  PointList(const Matrix& points);
  PointList(const Points& first, const Points& second);

  [[nodiscard]] Index rows() const { return std::ssize(order_); }
  [[nodiscard]] Index cols() const { return ranges_.size(); }
  [[nodiscard]] double operator()(Index i, Index j) const {
    const Row row = row_at(i);
    return row.start[j * row.step];
  }

  [[nodiscard]] double range(Index j) const { return ranges_[j]; }
  [[nodiscard]] bool varies() const { return ranges_.maxCoeff() > 0; }

  /// A power of two above the diameter. Scaling by it loses nothing.
  [[nodiscard]] double unit() const;

  /// A value near the median of each coordinate. Unlike the mean it ignores outliers, so
  /// subtracting it costs the bulk of the points no digits.
  [[nodiscard]] Vector centre() const;

  /// Puts the rows in the order in which they lie, and returns their former places. The centre
  /// stays.
  Order follow_memory();

  /// The listed rows, in that order.
  [[nodiscard]] PointList select(Order rows) const;

  /// Calls `use(i, j, value)` for every entry, on the threads and in the order that suits memory.
  template <class Use>
  void for_each(Use use) const;

  /// The same for at most `strip` rows from `top`, and the columns from `left` up to `right`.
  template <class Use>
  void for_each_in(Index top, Index count, Index left, Index right, Use use) const;
  static constexpr Index strip = 16;

  [[nodiscard]] Matrix matrix() const;

 private:
  struct Part {
    const double* data = nullptr;
    Index row_step = 0;
    Index column_step = 0;
  };
  struct Row {
    const double* start;
    Index step;
  };

  [[nodiscard]] Row row_at(Index i) const {
    const Index row = order_[i];
    const auto side = static_cast<Index>(row >= split_);
    const Part& part = parts_[side];
    return {part.data + (row - side * split_) * part.row_step, part.column_step};
  }

  std::array<Part, 2> parts_;
  Index split_ = 0;  // the rows of the first part
  Order order_;
  Vector ranges_;
  Vector centre_;  // once it is fixed
};

template <class Use>
void PointList::for_each_in(Index top, Index count, Index left, Index right, Use use) const {
  std::array<Row, strip> some;
  for (Index i = 0; i < count; ++i) some[i] = row_at(top + i);
  const Row next = row_at(std::min(top + 4 * strip, rows() - 1));
  for (Index j = left; j < right; ++j) {
    // The processor follows only so many streams by itself.
    const double* ahead = next.start + j * (next.step == 1 ? strip : next.step);
    __builtin_prefetch(ahead);
    __builtin_prefetch(ahead + 8);
    for (Index i = 0; i < count; ++i) use(top + i, j, some[i].start[j * some[i].step]);
  }
}

template <class Use>
void PointList::for_each(Use use) const {
  constexpr Index entries_per_task = 1 << 16;
  const Index size = rows();
  const Index dimension = cols();
  const auto by_tiles = [&](Index height, Index width) {
    const Index across = ceil_div(dimension, width);
    parallel_for(ceil_div(size, height) * across, [&, use](Index task) {
      const Index bottom = std::min((task / across + 1) * height, size);
      const Index right = std::min((task % across + 1) * width, dimension);
      for (Index top = task / across * height; top < bottom; top += strip) {
        for_each_in(top, std::min(strip, bottom - top), task % across * width, right, use);
      }
    });
  };
  // Shuffled rows of a column-major matrix stay in the cache only if it is read a column at a time.
  const bool is_column_major = parts_[0].row_step < parts_[0].column_step;
  if (is_column_major && !std::ranges::is_sorted(order_)) {
    by_tiles(size, ceil_div(entries_per_task, size));
  } else {
    by_tiles(ceil_div(entries_per_task, strip * dimension) * strip, dimension);
  }
}

}  // namespace pwinfer
