#pragma once

#include "core/random.hpp"
#include "projection/ascent.hpp"
#include "projection/projector.hpp"

namespace pwinfer {

/// Directions along which r or s is far from normal, which no mean or covariance shows. Each has a
/// value that grows with the difference between r and s there. They may repeat, and a distribution
/// with too few points for its dimension gives none.
std::vector<Maximum> shape_directions(const Projector& projector, const Vector& r, const Vector& s,
                                      Key key);

}  // namespace pwinfer
