#include "pwinfer/samples.hpp"

#include <algorithm>
#include <cmath>

#include "core/loops.hpp"
#include "core/memory.hpp"
#include "core/power_sum.hpp"
#include "core/require.hpp"
#include "core/sort.hpp"

namespace pwinfer {
namespace {

void validate_weights(const Vector& weights, Index points, const char* side) {
  require(weights.size() == points, "the {} sample has {} points but {} weights", side, points,
          weights.size());
  require(weights.allFinite(), "the {} sample has a weight that is not finite", side);
  require((weights.array() >= 0).all(), "the {} sample has a negative weight", side);
  require((weights.array() > 0).any(), "the {} sample has no mass: its weights are all zero", side);
  require(std::isfinite(weights.sum()), "the {} sample's weights are too large to add up", side);
}

// Sorts by the first coordinate, and then each run of ties by the others.
Order lexicographic_order(const Matrix& points) {
  Vector first(points.rows());
  Order order = sort_order(column_of(points, 0), span_of(first));
  const auto less = [&](Index a, Index b) {
    Index j = 0;
    while (j + 1 < points.cols() && points(a, j) == points(b, j)) ++j;
    return points(a, j) < points(b, j);
  };
  for (Index begin = 0, end = 0; points.cols() > 1 && begin < points.rows(); begin = end) {
    while (end < points.rows() && first[end] == first[begin]) ++end;
    if (end - begin > 1) std::stable_sort(order.begin() + begin, order.begin() + end, less);
  }
  return order;
}

}  // namespace

void validate_points(const Matrix& points) {
  require(points.size() > 0, "there are no points, or they have no coordinates");
  require(points.rows() <= limits::points, "{} points are more than the limit of {}", points.rows(),
          limits::points);
  require(points.cols() <= limits::dimension, "{} coordinates are more than the limit of {}",
          points.cols(), limits::dimension);
  // The sum is the quicker test, and settles all but the largest numbers.
  require(points.cwiseAbs().sum() <= limits::coordinate ||
              (points.array().abs() <= limits::coordinate).all(),
          "coordinates must be finite and at most {} in size", limits::coordinate);
}

void validate(const Samples& samples) {
  validate_points(samples.points);
  validate_weights(samples.r, samples.points.rows(), "first");
  validate_weights(samples.s, samples.points.rows(), "second");
}

Samples stack(const Points& x, const Points& y, const Vector& x_weights, const Vector& y_weights) {
  require(x.rows() > 0 && y.rows() > 0, "a sample is empty: they have {} and {} points", x.rows(),
          y.rows());
  require(x.cols() == y.cols(), "the samples have {} and {} coordinates", x.cols(), y.cols());
  if (x_weights.size() > 0) validate_weights(x_weights, x.rows(), "first");
  if (y_weights.size() > 0) validate_weights(y_weights, y.rows(), "second");
  const Index size = x.rows() + y.rows();
  Samples stacked{large_matrix(size, x.cols()), Vector::Zero(size), Vector::Zero(size)};
  // In strips, so that a row-major source is transposed inside the cache.
  const auto copy = [&](const Points& source, Index offset) {
    constexpr Index strip = 256;
    for (Index i = 0; i < source.rows(); i += strip) {
      const Index count = std::min(strip, source.rows() - i);
      stacked.points.middleRows(offset + i, count) = source.middleRows(i, count);
    }
  };
  copy(x, 0);
  copy(y, x.rows());
  stacked.r.head(x.rows()) = x_weights.size() > 0 ? x_weights : Vector::Ones(x.rows());
  stacked.s.tail(y.rows()) = y_weights.size() > 0 ? y_weights : Vector::Ones(y.rows());
  return stacked;
}

Samples pool(const Points& x, const Points& y, const Vector& x_weights, const Vector& y_weights) {
  return merge_repeats(stack(x, y, x_weights, y_weights));
}

Samples merge_repeats(const Samples& samples) {
  validate(samples);
  const Matrix& points = samples.points;
  Order distinct;
  Samples merged{{}, Vector::Zero(points.rows()), Vector::Zero(points.rows())};
  for (const Index i : lexicographic_order(points)) {
    if (distinct.empty() || points.row(i) != points.row(distinct.back())) distinct.push_back(i);
    merged.r[std::ssize(distinct) - 1] += samples.r[i];
    merged.s[std::ssize(distinct) - 1] += samples.s[i];
  }
  const Index size = std::ssize(distinct);
  merged.r.conservativeResize(size);
  merged.s.conservativeResize(size);
  merged.points = large_matrix(size, points.cols());
  parallel_for(points.cols(), [&](Index j) {
    for (Index i = 0; i < size; ++i) merged.points(i, j) = points(distinct[i], j);
  });
  return merged;
}

Vector normalized(const Vector& weights) { return weights / weights.sum(); }

bool has_counts(const Samples& samples) {
  const auto whole = [](const Vector& w) { return (w.array() == w.array().floor()).all(); };
  return whole(samples.r) && whole(samples.s);
}

Vector pooled_deviations(const Samples& samples) {
  const bool counted = has_counts(samples);
  const Vector weights =
      normalized(counted ? Vector(samples.r + samples.s)
                         : Vector(normalized(samples.r) + normalized(samples.s)));
  const double correction = counted ? 1 - 1 / (samples.r.sum() + samples.s.sum()) : 1;
  Index heaviest = 0;
  weights.maxCoeff(&heaviest);
  Vector deviations(samples.points.cols());
  for (Index j = 0; j < deviations.size(); ++j) {
    // Measuring from a point of the sample makes a constant coordinate exactly zero.
    Vector centred = samples.points.col(j).array() - samples.points(heaviest, j);
    centred.array() -= weights.dot(centred);
    deviations[j] = centred.cwiseProduct(weights.cwiseSqrt()).stableNorm() / std::sqrt(correction);
  }
  return deviations;
}

Samples standardized(Samples samples) {
  const Vector deviations = pooled_deviations(samples);
  for (Index j = 0; j < deviations.size(); ++j) {
    if (deviations[j] > 0) samples.points.col(j) /= deviations[j];
  }
  return samples;
}

Binned binned(const Samples& samples, Index bins, double p) {
  require(bins >= 1, "bins must be at least 1, not {}", bins);
  const auto count = static_cast<double>(bins);
  Samples moved = samples;
  for (auto axis : moved.points.colwise()) {
    const double low = axis.minCoeff();
    const double range = axis.maxCoeff() - low;
    if (range == 0) continue;
    // The nudge keeps a point on a bin's edge in the same bin, whatever the units.
    const auto bin = ((axis.array() - low) / range * count + 1e-9).floor().min(count - 1);
    axis = low + (bin + 0.5) / count * range;
  }
  const Vector displacements = (moved.points - samples.points).rowwise().norm();
  const auto mean_displacement = [&](const Vector& weights) {
    PowerSum cost;
    for (Index i = 0; i < weights.size(); ++i) {
      if (displacements[i] > 0) cost.add({weights[i], displacements[i]}, p);
    }
    return cost.root(p, weights.sum());
  };
  return {merge_repeats(moved), mean_displacement(samples.r) + mean_displacement(samples.s)};
}

}  // namespace pwinfer
