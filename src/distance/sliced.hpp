#pragma once

#include "pwinfer/distance.hpp"

namespace pwinfer {

/// The integral projection robust Wasserstein distance with k = 1.
std::unique_ptr<Distance> prepare_sliced(const Matrix& points, const DistanceOptions& options);

}  // namespace pwinfer
