#pragma once

#include <optional>

#include "core/point_list.hpp"

namespace pwinfer {

/// N points span at most N - 1 dimensions, however many columns they have.
struct Span {
  Matrix basis;        ///< orthonormal columns
  Matrix coordinates;  ///< of the points in that basis, from their centre
};

/// Nothing unless the points are far fewer than the columns, and few enough for it to save time.
std::optional<Span> own_span(const PointList& points);

}  // namespace pwinfer
