#include "core/sample_view.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/memory.hpp"
#include "core/require.hpp"

namespace pwinfer {
namespace {

Vector zeros(Index size) {
  Vector vector(size);
  prepare_pages(vector.data(), sizeof(double) * size);
  vector.setZero();
  return vector;
}

void validate_weights(const Vector& weights, Index points, const char* side) {
  require(weights.size() == points, "the {} sample has {} points but {} weights", side, points,
          weights.size());
  require(weights.allFinite(), "the {} sample has a weight that is not finite", side);
  require(weights.minCoeff() >= 0, "the {} sample has a negative weight", side);
  require(weights.sum() > 0, "the {} sample has no mass: its weights are all zero", side);
  require(std::isfinite(weights.sum()), "the {} sample's weights are too large to add up", side);
}

// Sorts by the first coordinate, then each run of ties by the next, and so on.
class LexicographicSort {
 public:
  explicit LexicographicSort(const PointList& points)
      : order(points.rows()), repeats(points.rows()), points_(points) {
    std::iota(order.begin(), order.end(), 0);
    for (open_.push_back({0, points.rows(), 0}); !open_.empty();) {
      const Run run = open_.back();
      open_.pop_back();
      if (run.column == points.cols()) {
        std::fill(repeats.begin() + run.begin + 1, repeats.begin() + run.end, 1);
      } else if (run.end - run.begin < 32) {
        finish(run);
      } else {
        split(run);
      }
    }
  }

  Order order;
  std::vector<char> repeats;  // whether each equals the one before it

 private:
  // Rows that agree before that column.
  struct Run {
    Index begin;
    Index end;
    Index column;
  };

  void finish(const Run& run) {
    const auto lead = [&](Index a, Index b) {
      Index j = run.column;
      while (j + 1 < points_.cols() && points_(a, j) == points_(b, j)) ++j;
      return points_(a, j) - points_(b, j);
    };
    std::sort(order.begin() + run.begin, order.begin() + run.end,
              [&](Index a, Index b) { return std::pair(lead(a, b), a) < std::pair(0.0, b); });
    for (Index i = run.begin + 1; i < run.end; ++i) {
      repeats[i] = static_cast<char>(lead(order[i - 1], order[i]) == 0);
    }
  }

  void split(const Run& run) {
    const Index size = run.end - run.begin;
    std::uint32_t* rows = order.data() + run.begin;
    Vector values = zeros(size);
    for (Index i = 0; i < size; ++i) values[i] = points_(rows[i], run.column);
    Vector ascending = zeros(size);
    Order moved = sort_order(span_of(values), span_of(ascending));
    for (std::uint32_t& row : moved) row = rows[row];
    std::ranges::copy(moved, rows);
    for (Index begin = 0, end = 0; begin < size; begin = end) {
      while (end < size && ascending[end] == ascending[begin]) ++end;
      if (end - begin > 1) open_.push_back({run.begin + begin, run.begin + end, run.column + 1});
    }
  }

  const PointList& points_;
  std::vector<Run> open_;
};

}  // namespace

SampleView SampleView::on(const Points& points, const Vector& r, const Vector& s) {
  PointList list(points, points.topRows(0));
  validate_weights(r, list.rows(), "first");
  validate_weights(s, list.rows(), "second");
  return {std::move(list), r, s};
}

SampleView SampleView::of(const Points& x, const Points& y, const Vector& x_weights,
                          const Vector& y_weights) {
  require(x.rows() > 0 && y.rows() > 0, "a sample is empty: they have {} and {} points", x.rows(),
          y.rows());
  if (x_weights.size() > 0) validate_weights(x_weights, x.rows(), "first");
  if (y_weights.size() > 0) validate_weights(y_weights, y.rows(), "second");
  const Index size = x.rows() + y.rows();
  SampleView view{PointList(x, y), zeros(size), zeros(size)};
  view.r.head(x.rows()).setOnes();
  view.s.tail(y.rows()).setOnes();
  view.r.head(x_weights.size()) = x_weights;
  view.s.tail(y_weights.size()) = y_weights;
  return view;
}

void SampleView::follow_memory() {
  const Order before = points.follow_memory();
  for (Vector* weights : {&r, &s}) {
    Vector moved = zeros(weights->size());
    for (Index i = 0; i < moved.size(); ++i) moved[i] = (*weights)[before[i]];
    weights->swap(moved);
  }
}

SampleView SampleView::merged(Order* places) const {
  const LexicographicSort sort(points);
  const Index size = std::ranges::count(sort.repeats, 0);
  Order distinct(size);
  if (places != nullptr) places->resize(points.rows());
  SampleView result{{}, zeros(size), zeros(size)};
  for (Index i = 0, point = -1; i < points.rows(); ++i) {
    point += 1 - sort.repeats[i];
    const Index row = distinct[point] = sort.order[i];
    if (places != nullptr) (*places)[row] = point;
    result.r[point] += r[row];
    result.s[point] += s[row];
  }
  result.points = points.select(std::move(distinct));
  return result;
}

}  // namespace pwinfer
