// From variables to columns of numbers.
#pragma once

#include "data/variables.hpp"

namespace pwinfer {

/// One column of a data set's points.
struct Coordinate {
  const Variable* variable;
  Mark mark;
  std::shared_ptr<const Levels> levels;
  std::vector<double> of_levels;  ///< its value at each
};

/// A measurement's column, or columns for a category's levels, which lie 1 apart. Past
/// `most_levels`, the rarest share one.
void encode(const Variable& variable, std::span<const Source> sources, Index most_levels,
            std::vector<Coordinate>& out);

/// Sets the points of the data's groups from the sources' rows, less those that a group has
/// dropped. A missing value becomes the middle one of its column.
void fill_points(std::span<const Coordinate> coordinates, std::span<const Source> sources,
                 DataSet& data);

}  // namespace pwinfer
