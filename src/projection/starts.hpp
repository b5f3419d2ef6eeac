#pragma once

#include <vector>

#include "core/random.hpp"
#include "projection/projector.hpp"

namespace pwinfer {

/// Frames of k columns from the first two moments: the mean difference, and the leading
/// eigenvectors of the difference of the covariances and of the displacements between independent
/// points. Swapping r and s gives the same spans.
std::vector<Matrix> moment_starts(const Projector& projector, const Vector& r, const Vector& s,
                                  Index k, Key key);

}  // namespace pwinfer
