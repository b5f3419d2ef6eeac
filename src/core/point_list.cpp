#include "core/point_list.hpp"

#include <numeric>

#include "core/memory.hpp"
#include "core/require.hpp"

namespace pwinfer {
namespace {

// Each coordinate's extremes. Those can lose a NaN, but the sum cannot.
struct Bounds {
  explicit Bounds(Index dimension)
      : low(Vector::Constant(dimension, HUGE_VAL)), high(-low), sum(Vector::Zero(dimension)) {}

  void add(const Points& points) {
    using Run = Eigen::Map<const Eigen::ArrayXd>;
    constexpr Index strip = 2048;
    if (points.innerStride() == 1) {
      for (Index j = 0; j < points.cols(); ++j) {
        for (Index i = 0; i < points.rows(); i += strip) {
          const Run run(points.col(j).data() + i, std::min(strip, points.rows() - i));
          add(j, run.minCoeff(), run.maxCoeff(), run.sum());
        }
      }
      return;
    }
    for (Index i = 0; i < points.rows(); ++i) {
      for (Index j = 0; j < points.cols(); ++j) add(j, points(i, j), points(i, j), points(i, j));
    }
  }

  void add(Index j, double least, double most, double total) {
    low[j] = least < low[j] ? least : low[j];
    high[j] = most > high[j] ? most : high[j];
    sum[j] += total;
  }

  Vector low;
  Vector high;
  Vector sum;
};

}  // namespace

PointList::PointList(const Matrix& points) : PointList(points, points.topRows(0)) {}

PointList::PointList(const Points& first, const Points& second)
    : parts_{{{first.data(), first.innerStride(), first.outerStride()},
              {second.data(), second.innerStride(), second.outerStride()}}},
      split_(first.rows()) {
  const Index size = first.rows() + second.rows();
  require(first.size() > 0, "there are no points, or they have no coordinates");
  require(first.cols() == second.cols(), "the samples have {} and {} coordinates", first.cols(),
          second.cols());
  require(size <= limits::points, "{} points are more than the limit of {}", size, limits::points);
  require(first.cols() <= limits::dimension, "{} coordinates are more than the limit of {}",
          first.cols(), limits::dimension);
  Bounds bounds(first.cols());
  bounds.add(first);
  bounds.add(second);
  require(bounds.sum.allFinite() &&
              std::max(bounds.high.maxCoeff(), -bounds.low.minCoeff()) <= limits::coordinate,
          "coordinates must be finite and at most {} in size", limits::coordinate);
  ranges_ = bounds.high - bounds.low;
  order_.resize(size);
  std::iota(order_.begin(), order_.end(), 0);
}

double PointList::unit() const {
  const double diameter = ranges_.stableNorm();
  return diameter > 1e-300 ? std::ldexp(2, std::ilogb(diameter)) : 1;
}

Vector PointList::centre() const {
  if (centre_.size() > 0) return centre_;
  const Index stride = ceil_div(rows(), 31);
  Vector centre(cols());
  std::vector<double> some;
  for (Index j = 0; j < cols(); ++j) {
    some.clear();
    for (Index i = 0; i < rows(); i += stride) some.push_back((*this)(i, j));
    sort_values(some);
    centre[j] = some[(some.size() - 1) / 2];
  }
  return centre;
}

Order PointList::follow_memory() {
  centre_ = centre();
  constexpr auto absent = std::numeric_limits<std::uint32_t>::max();
  Order before(std::ranges::max(order_) + 1, absent);
  for (Index i = 0; i < rows(); ++i) before[order_[i]] = i;
  std::erase(before, absent);
  order_ = select(before).order_;
  return before;
}

PointList PointList::select(Order rows) const {
  for (std::uint32_t& row : rows) row = order_[row];
  PointList chosen;
  chosen.parts_ = parts_;
  chosen.split_ = split_;
  chosen.order_ = std::move(rows);
  chosen.ranges_ = ranges_;
  return chosen;
}

Matrix PointList::matrix() const {
  Matrix copy = large_matrix(rows(), cols());
  for_each([&](Index i, Index j, double value) { copy(i, j) = value; });
  return copy;
}

}  // namespace pwinfer
