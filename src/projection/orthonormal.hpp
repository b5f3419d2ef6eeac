#pragma once

#include "core/random.hpp"

namespace pwinfer {

/// A uniformly distributed matrix with orthonormal columns.
Matrix random_frame(Index dimension, Index columns, Stream& stream);

/// Orthonormal columns with the same span as those given, which need not be independent.
Matrix orthonormalized(const Matrix& columns);

}  // namespace pwinfer
