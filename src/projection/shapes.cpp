#include "projection/shapes.hpp"

#include <Eigen/Eigenvalues>

#include "core/support.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "projection/shapes.cpp"
#include <hwy/foreach_target.h>

#include "core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

// Adds the terms of `Count` points to the steps of the axes in the lanes.
template <Index Count>
HWY_INLINE void add_terms(const double* points, const double* weights, Index dimension,
                          const double* axis, double* step) {
  std::array<Vec, Count> scores;
  for (Vec& score : scores) score = splat(0);
  for (Index c = 0; c < dimension; ++c) {
    for (Index q = 0; q < Count; ++q)
      scores[q] = hn::MulAdd(splat(points[q * dimension + c]), load(axis + c * lanes), scores[q]);
  }
  Vec slope = splat(0);
  for (Index q = 0; q < Count; ++q) {
    const Vec weight = splat(weights[q]);
    slope = hn::Add(slope, hn::IfThenElseZero(hn::Lt(hn::Abs(scores[q]), splat(1)), weight));
    scores[q] = hn::Mul(weight, hn::Min(hn::Max(scores[q], splat(-1)), splat(1)));
  }
  for (Index c = 0; c < dimension; ++c) {
    Vec sum = hn::NegMulAdd(slope, load(axis + c * lanes), load(step + c * lanes));
    for (Index q = 0; q < Count; ++q)
      sum = hn::MulAdd(splat(points[q * dimension + c]), scores[q], sum);
    store(sum, step + c * lanes);
  }
}

}  // namespace

// FastICA's step E[z g(w'z)] - E[g'(w'z)] w for each row w of `axes`, over the white columns z of
// `points`. Here g clips to [-1, 1], so that outliers attract it less than they do the kurtosis.
Matrix component_steps(const Matrix& points, const Vector& weights, const Matrix& axes) {
  constexpr Index together = 8;
  const Index dimension = axes.cols();
  Matrix steps(axes.rows(), dimension);
  for (Index run = 0; run < axes.rows(); run += lanes) {
    // Loads that straddle cache lines would set the pace.
    Buffer axis(lanes * dimension);
    Buffer step(lanes * dimension);
    Eigen::Map<Matrix>(axis.data(), lanes, dimension) = axes.middleRows(run, lanes);
    Index i = 0;
    for (; i + together <= points.cols(); i += together)
      add_terms<together>(&points(0, i), &weights[i], dimension, axis.data(), step.data());
    for (; i < points.cols(); ++i)
      add_terms<1>(&points(0, i), &weights[i], dimension, axis.data(), step.data());
    steps.middleRows(run, lanes) = Eigen::Map<Matrix>(step.data(), lanes, dimension);
  }
  return steps;
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(component_steps);

namespace {

// A run of this many steps finds a two-valued direction among 30 about one time in six.
constexpr int steps_per_run = 20;
constexpr Index most_runs = 32;

constexpr double least_variance = 1e-12;  // a smaller share of the largest is rounding

// A part of many points is enough for a start, and keeps its cost below that of the climbs.
Index points_used(const Order& cells) {
  return std::min(std::ssize(cells), std::clamp<Index>(std::ssize(cells) / 4, 1024, 4096));
}

// Evenly spaced points of a distribution, centred, one in each column.
struct Cloud {
  Cloud(const Projector& projector, const Vector& mass, const Order& cells) {
    const Index size = points_used(cells);
    points.resize(projector.dimension(), size);
    weights.resize(size);
    for (Index i = 0; i < size; ++i) {
      const Index cell = cells[i * std::ssize(cells) / size];
      projector.copy_point(cell, points.col(i));
      weights[i] = mass[cell];
    }
    weights /= weights.sum();
    points.colwise() -= (points * weights).eval();
  }

  // The mean absolute deviation along each column.
  [[nodiscard]] Vector spreads(const Matrix& directions) const {
    return (directions.transpose() * points).cwiseAbs() * weights;
  }

  Matrix points;
  Vector weights;
};

// Among fewer points than this, chance shapes hide the real ones.
Index least_points(Index dimension) { return dimension * std::max<Index>(dimension / 2, 16); }

// Separate runs find a lone component more often than runs that are kept orthogonal.
Matrix independent_components(const Cloud& cloud, Key key) {
  Matrix covariance = Matrix::Zero(cloud.points.rows(), cloud.points.rows());
  covariance.selfadjointView<Eigen::Lower>().rankUpdate(cloud.points *
                                                        cloud.weights.cwiseSqrt().asDiagonal());
  const Eigen::SelfAdjointEigenSolver<Matrix> principal(covariance);
  const Vector& variances = principal.eigenvalues();
  const Index rank = (variances.array() > least_variance * variances.norm()).count();
  const Matrix whitening = principal.eigenvectors().rightCols(rank) *
                           variances.tail(rank).cwiseSqrt().cwiseInverse().asDiagonal();
  const Matrix white = whitening.transpose() * cloud.points;

  Stream stream(key.with("components"), 0);
  // Whole vectors of runs, on every instruction set.
  Matrix axes = normal_matrix(std::min(ceil_div(rank, 8) * 8, most_runs), rank, stream);
  for (int step = 0; step < steps_per_run; ++step) {
    for (auto axis : axes.rowwise()) axis.normalize();
    axes = HWY_DYNAMIC_DISPATCH(component_steps)(white, cloud.weights, axes);
  }
  Matrix directions = whitening * axes.transpose();
  for (auto direction : directions.colwise()) direction.stableNormalize();
  return directions;
}

}  // namespace

std::vector<Maximum> shape_directions(const Projector& projector, const Vector& r, const Vector& s,
                                      Key key) {
  const std::array cells{occupied(r), occupied(s)};
  const Index least = least_points(projector.dimension());
  if (std::max(points_used(cells[0]), points_used(cells[1])) < least) return {};
  const std::array clouds{Cloud(projector, r, cells[0]), Cloud(projector, s, cells[1])};
  std::vector<Maximum> found;
  for (const Cloud& cloud : clouds) {
    if (cloud.weights.size() < least) continue;
    const Matrix directions = independent_components(cloud, key);
    const Vector gaps = clouds[0].spreads(directions) - clouds[1].spreads(directions);
    for (Index i = 0; i < gaps.size(); ++i) found.push_back({directions.col(i), std::abs(gaps[i])});
  }
  return found;
}

}  // namespace pwinfer
#endif
