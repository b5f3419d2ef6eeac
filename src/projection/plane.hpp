#pragma once

#include <optional>
#include <vector>

#include "core/point_list.hpp"
#include "projection/frames.hpp"

namespace pwinfer {

/// Points that lie on a line or in a plane, in its coordinates, if that lowers their dimension.
std::optional<Matrix> flattened(const PointList& points);

/// The sliced distance of points that span `flat` of `dimension` dimensions, as a multiple of
/// their sliced distance inside that span.
double embedding_factor(Index flat, Index dimension, double p);

/// The sorted angles in [0, pi) at which the order of planar points changes, unless there are more
/// than `most`. The points must not be collinear.
std::optional<std::vector<double>> critical_angles(const PointList& points, Index most);

/// A frame for each arc between critical angles. Its columns are the nodes of a rule that
/// integrates the cost of a fixed plan over the arc: exactly for p = 1 and 2, else to about 1e-12.
Frames arc_frames(const std::vector<double>& angles, double p);

}  // namespace pwinfer
