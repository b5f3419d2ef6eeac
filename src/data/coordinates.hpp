#pragma once

#include "data/groups.hpp"
#include "pwinfer/data.hpp"

namespace pwinfer {

/// A coordinate's column in the first table and in the last.
using Coordinate = std::array<const Column*, 2>;

/// Chooses the coordinates and matches them between the tables. Lists the other columns in
/// `ignored`, apart from the weights, the groups and the labels.
std::vector<Coordinate> choose_coordinates(std::span<const Source> sources,
                                           const Selection& selection,
                                           std::vector<DataSet::Ignored>& ignored);

}  // namespace pwinfer
