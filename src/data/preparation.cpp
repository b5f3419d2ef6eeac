#include "data/preparation.hpp"

#include "core/power_sum.hpp"
#include "core/require.hpp"
#include "core/rounding.hpp"

namespace pwinfer {
namespace {

// Keeps a point on a bin's edge in the same bin, whatever the units.
constexpr double edge_nudge = 1e-9;

// Whole counts with the given total, by largest remainders.
Vector rounded_to(const Vector& weights, Index total) {
  const Vector exact = normalized(weights) * static_cast<double>(total);
  Vector counts = exact.array().floor();
  const Matrix shortfalls = counts - exact;
  Vector ordered(counts.size());
  const Order order = sort_order(column_of(shortfalls, 0), span_of(ordered));
  const Index missing = std::min(total - static_cast<Index>(counts.sum()), counts.size());
  for (Index i = 0; i < missing; ++i) counts[order[i]] += 1;
  return counts;
}

// Points that meet are not yet merged.
Binned moved_to_bins(const Samples& samples, Index bins, double p) {
  require(bins >= 1, "bins must be at least 1, not {}", bins);
  const auto count = static_cast<double>(bins);
  Samples moved = samples;
  for (auto axis : moved.points.colwise()) {
    const double low = axis.minCoeff();
    const double range = axis.maxCoeff() - low;
    if (range == 0) continue;
    const auto bin = ((axis.array() - low) / range * count + edge_nudge).floor().min(count - 1);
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
  return {std::move(moved), mean_displacement(samples.r) + mean_displacement(samples.s)};
}

void merge_again(Samples& samples, Order* places) {
  Order moves;
  samples = SampleView::of(samples).merged(&moves).copy();
  if (places == nullptr) return;
  for (std::uint32_t& place : *places) place = moves[place];
}

}  // namespace

Samples with_sizes(Samples samples, std::optional<Sizes> sizes) {
  if (!sizes) return samples;
  validate(*sizes);
  samples.r = rounded_to(samples.r, sizes->n);
  samples.s = rounded_to(samples.s, sizes->m);
  return samples;
}

Binned prepare_samples(const SampleView& samples, const Preparation& preparation, double p,
                       Order* places) {
  Samples merged = samples.merged(places).copy();
  if (remove_rounding_noise(merged.points)) merge_again(merged, places);
  if (preparation.scale == Scale::sd)
    merged.points = standardized(with_sizes(merged, preparation.sizes)).points;
  if (!preparation.bins) return {std::move(merged)};
  Binned result = moved_to_bins(merged, *preparation.bins, p);
  merge_again(result.samples, places);
  return result;
}

Binned binned(const Samples& samples, Index bins, double p) {
  return prepare_samples(samples, {.bins = bins}, p);
}

Binned prepare_samples(const Samples& samples, const Preparation& preparation, double p) {
  return prepare_samples(SampleView::of(samples), preparation, p);
}

}  // namespace pwinfer
