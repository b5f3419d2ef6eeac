#include "study/spaces.hpp"

#include "core/random.hpp"
#include "core/require.hpp"

namespace pwinfer {
namespace {

Samples with_dirichlet_weights(Matrix points, Key key) {
  Stream first(key, 0);
  Stream second(key, 1);
  const Index size = points.rows();
  return {std::move(points), flat_dirichlet(size, first), flat_dirichlet(size, second)};
}

Samples make_space(const SpaceOptions& space, std::uint64_t seed) {
  if (space.file) return {space.file->points, normalized(space.file->r), normalized(space.file->s)};
  const Key key = Key(seed, "population").with(space.name).with(space.size);
  return with_dirichlet_weights(
      space.name == "grid" ? grid_points(space.size) : slab_points(space.size), key);
}

}  // namespace

bool is_built_in(const std::string& space) { return space == "grid" || space == "slab"; }

Index checked_dimension(const SpaceOptions& space) {
  if (space.file) return space.file->points.cols();
  const bool grid = space.name == "grid";
  const Index least = grid ? 2 : 1;
  const Index most = grid ? 3000 : 2'000'000;
  require(space.size >= least && space.size <= most, "a {} needs a size from {} to {}, not {}",
          space.name, least, most, space.size);
  return grid ? 2 : 3;
}

Samples make_population(const SpaceOptions& space, double separation, std::uint64_t seed) {
  Samples population = make_space(space, seed);
  // Written as a step from r, so that cells where r and s agree stay exactly equal.
  if (separation != 1) population.s = population.r + separation * (population.s - population.r);
  return population;
}

Matrix grid_points(Index side) {
  Matrix points(side * side, 2);
  for (Index i = 0; i < points.rows(); ++i) {
    const Index row = i / side;
    points.row(i) << static_cast<double>(row), static_cast<double>(i % side);
  }
  return points / static_cast<double>(side - 1);
}

Matrix slab_points(Index length) {
  constexpr double noise = 0.001;
  Matrix points(4 * length, 3);
  for (Index i = 0; i < points.rows(); ++i) {
    const Index step = i / 4 + 1;
    points.row(i) << static_cast<double>(step) / static_cast<double>(length),
        i % 4 < 2 ? -noise : noise, i % 2 == 0 ? -noise : noise;
  }
  return points;
}

}  // namespace pwinfer
