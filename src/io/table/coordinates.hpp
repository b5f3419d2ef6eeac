#pragma once

#include "io/table/groups.hpp"

namespace pwinfer {

/// A coordinate's column in the table of each sample.
using Coordinate = std::array<const Column*, 2>;

/// Chooses the coordinates and matches them between the tables. Lists the other columns in
/// `ignored`, apart from the weights and the groups.
std::vector<Coordinate> choose_coordinates(const std::array<Source, 2>& sources,
                                           const InputOptions& options,
                                           std::vector<Input::Ignored>& ignored);

}  // namespace pwinfer
