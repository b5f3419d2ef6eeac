#include "distance/traits.hpp"

#include "projection/plane.hpp"

namespace pwinfer {
namespace {

// With more arcs than this, resampling is far cheaper on equally spaced directions, and as good.
constexpr Index resampled_lines = 128;

}  // namespace

DistanceOptions for_resampling(DistanceOptions options) {
  options.max_arcs = std::min(options.max_arcs, resampled_lines);
  options.search = Search::quick;
  return options;
}

DistanceOptions for_testing(DistanceOptions options) {
  options.lambda = 0;
  return for_resampling(std::move(options));
}

// Slicing a frame's projection again shrinks its distance by at least a known factor.
Minorant on_lines(const DistanceOptions& options, Index dimension) {
  Minorant lines{{.p = options.p, .seed = options.seed}};
  if (options.projections.size() > 0) {
    lines.options.projections = options.projections.leftCols(dimension);
    lines.options.projection_weights = options.projection_weights;
  } else {
    lines.options.n_projections = resampled_lines;
    lines.factor = embedding_factor(
        1, options.name == DistanceName::wasserstein ? dimension : options.k, options.p);
  }
  return lines;
}

}  // namespace pwinfer
