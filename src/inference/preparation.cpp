#include "inference/preparation.hpp"

#include "core/rounding.hpp"
#include "distance/in_place.hpp"

namespace pwinfer {
namespace {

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

}  // namespace

Samples with_sizes(Samples samples, std::optional<Sizes> sizes) {
  if (!sizes) return samples;
  validate(*sizes);
  samples.r = rounded_to(samples.r, sizes->n);
  samples.s = rounded_to(samples.s, sizes->m);
  return samples;
}

Binned prepare_samples(const SampleView& samples, const Preparation& preparation, double p) {
  Samples merged = samples.merged().copy();
  if (remove_rounding_noise(merged.points)) merged = merge_repeats(merged);
  if (preparation.scale == Scale::sd) {
    merged.points = standardized(with_sizes(merged, preparation.sizes)).points;
  }
  return preparation.bins ? binned(merged, *preparation.bins, p) : Binned{std::move(merged)};
}

Binned prepare_samples(const Samples& samples, const Preparation& preparation, double p) {
  return prepare_samples(SampleView::of(samples), preparation, p);
}

Measurement measure(const SampleView& samples, const CompareOptions& options,
                    const Execution& execution) {
  if (options.preparation.scale != Scale::sd && !options.preparation.bins) {
    return {distance(samples.merged(), options.distance, execution)};
  }
  const Binned data = prepare_samples(samples, options.preparation, options.distance.p);
  return {distance(data.samples, options.distance, execution), data.moved};
}

}  // namespace pwinfer
