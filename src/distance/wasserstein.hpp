#pragma once

#include "core/point_list.hpp"
#include "pwinfer/distance.hpp"

namespace pwinfer {

/// Transport with no projection, exact or regularised.
std::unique_ptr<Distance> prepare_wasserstein(const PointList& points,
                                              const DistanceOptions& options);

}  // namespace pwinfer
