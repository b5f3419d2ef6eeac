#pragma once

#include "core/sample_view.hpp"
#include "pwinfer/distance.hpp"

namespace pwinfer {

/// The distance between samples that have not been copied into one matrix.
Estimate distance(SampleView samples, const DistanceOptions& options, const Execution& execution);

/// Transport with no projection, exact or regularised.
std::unique_ptr<Distance> prepare_wasserstein(const PointList& points,
                                              const DistanceOptions& options);

}  // namespace pwinfer
