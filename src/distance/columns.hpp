#pragma once

#include "pwinfer/samples.hpp"

namespace pwinfer {

/// The distance of order p along each column alone. The weights must be normalised.
Vector column_distances(const Matrix& points, const Vector& r, const Vector& s, double p);

}  // namespace pwinfer
