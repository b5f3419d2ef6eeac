#include "study/spaces.hpp"

#include "core/memory.hpp"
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

// r is uniform on Gaussian points, and s on the same points after spreading and shifting them.
Samples cloud(const SpaceOptions& space, std::uint64_t seed) {
  // The points are held as drawn, twice side by side, and packed for projecting.
  require_memory(40 * static_cast<double>(space.size * space.dimension), "the population",
                 "lower population.size");
  Stream stream(Key(seed, "cloud"), 0);
  const Matrix first = normal_matrix(space.size, space.dimension, stream);
  Samples both{Matrix(2 * space.size, space.dimension), Vector::Zero(2 * space.size),
               Vector::Zero(2 * space.size)};
  both.points << first, space.spread * first;
  both.points.col(0).tail(space.size).array() += space.shift;
  if (space.name == "lognormal") both.points = both.points.array().exp();
  both.r.head(space.size).setConstant(1 / static_cast<double>(space.size));
  both.s.tail(space.size) = both.r.head(space.size);
  return both;
}

Samples make_space(const SpaceOptions& space, std::uint64_t seed) {
  if (space.file) return {space.file->points, normalized(space.file->r), normalized(space.file->s)};
  if (is_cloud(space.name)) return cloud(space, seed);
  const Key key = Key(seed, "population").with(space.name).with(space.size);
  return with_dirichlet_weights(
      space.name == "grid" ? grid_points(space.size) : slab_points(space.size), key);
}

}  // namespace

bool is_cloud(const std::string& space) { return space == "gaussian" || space == "lognormal"; }

bool is_built_in(const std::string& space) {
  return space == "grid" || space == "slab" || is_cloud(space);
}

Index point_count(const SpaceOptions& space) {
  if (space.file) return space.file->points.rows();
  return space.size * (space.name == "grid" ? space.size : space.name == "slab" ? 4 : 2);
}

Key space_key(const SpaceOptions& space, std::uint64_t seed) {
  const Key key(seed, "space");
  if (space.file) return key.with(static_cast<Index>(space.file_hash));
  return key.with(space.name)
      .with(space.size)
      .with(space.dimension)
      .with(space.shift)
      .with(space.spread);
}

Index checked_dimension(const SpaceOptions& space) {
  if (space.file) return space.file->points.cols();
  const bool grid = space.name == "grid";
  const Index dimension = is_cloud(space.name) ? space.dimension : grid ? 2 : 3;
  const Index least = grid ? 2 : 1;
  const Index most = grid ? 3000 : 20'000'000 / dimension;
  require(space.size >= least && space.size <= most,
          "a {} space needs a size from {} to {}, not {}", space.name, least, most, space.size);
  return dimension;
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
