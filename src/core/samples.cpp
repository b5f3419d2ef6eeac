#include "pwinfer/samples.hpp"

#include <algorithm>
#include <cmath>

#include "core/power_sum.hpp"
#include "core/require.hpp"
#include "core/rounding.hpp"
#include "core/sample_view.hpp"

namespace pwinfer {

void validate(const Samples& samples) { SampleView::of(samples); }

Samples pool(const Points& x, const Points& y, const Vector& x_weights, const Vector& y_weights) {
  return SampleView::of(x, y, x_weights, y_weights).merged().copy();
}

Samples merge_repeats(const Samples& samples) { return SampleView::of(samples).merged().copy(); }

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
  remove_rounding_noise(samples.points);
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
