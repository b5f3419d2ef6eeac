#include "pwinfer/samples.hpp"

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "core/rounding.hpp"
#include "core/sample_view.hpp"

namespace pwinfer {

void validate(Sizes sizes) {
  require(std::min(sizes.n, sizes.m) >= 1 && std::max(sizes.n, sizes.m) <= limits::sample_size,
          "sample sizes must be from 1 to {}, not {} and {}", limits::sample_size, sizes.n,
          sizes.m);
}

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
  const Vector roots = weights.cwiseSqrt();
  Vector deviations(samples.points.cols());
  for (Index j = 0; j < deviations.size(); ++j) {
    // Measuring from a point of the sample makes a constant coordinate exactly zero.
    Vector centred = samples.points.col(j).array() - samples.points(heaviest, j);
    centred.array() -= weights.dot(centred);
    deviations[j] = centred.cwiseProduct(roots).stableNorm() / std::sqrt(correction);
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

}  // namespace pwinfer
