#include "transport/line/choice.hpp"

#include "core/support.hpp"
#include "transport/line/solvers.hpp"

namespace pwinfer {
namespace {

// Up to here nothing beats the band, even for one direction.
constexpr Index max_short_line = 24;

// The band's work grows with the square of the size, and merging is faster from about here.
constexpr Index max_band_points = 256;

// The same for derivatives and sparse samples, which widen the band, when powers are cheap.
constexpr Index max_wide_band_points = 64;

// For p = 1 the band is one diagonal. It beats ranks until its tile leaves the cache.
constexpr Index max_diagonal_points = Index{1} << 14;

// Past this a tile would take more memory than its batch.
constexpr Index max_tiled_points = Index{1} << 19;

// With fewer problems, a tile is mostly padding.
constexpr Index min_tiled_problems = tile_width / 4;

// Ranks take time for each observation, and merging for each point.
constexpr Index max_observations_per_point = 4;

// Ranks are found in doubles, which are sure to round the right way up to here.
constexpr Index max_observations = Index{1} << 25;

bool is_sparse(const Batch& mass) { return 4 * (mass.col(0).array() == 0).count() > mass.rows(); }

bool fills_empty_cell(const Batch& mass, const Batch& direction) {
  return occupied(mass, direction).size() > occupied(mass).size();
}

}  // namespace

bool band_suits(Index points, double p) {
  return p <= max_plain_order && points <= (p == 1 ? max_tiled_points : max_band_points);
}

bool ranks_suit(Index points, Index observations) {
  return observations <= std::min(max_observations_per_point * points, max_observations);
}

LineSolver solver_for_pair(double p, Index directions) {
  return directions == 1 && p <= max_plain_order ? LineSolver::ranks : LineSolver::merge;
}

LineSolver solver_for_batch(double p, Index directions, const Batch& r, const Batch& s,
                            const Batch& g, const Batch& h) {
  const Index points = r.rows();
  if (std::max(r.cols(), g.cols()) < min_tiled_problems || points > max_tiled_points ||
      p > max_plain_order) {
    return LineSolver::merge;
  }
  const bool is_derivative = g.size() > 0;
  const bool is_wide = p == 2 && points > max_wide_band_points && (is_derivative || is_sparse(r));
  const bool band_fits = band_suits(points, p) && !is_wide;
  // The band's table serves all of a line's directions at once.
  if (band_fits && (p == 1 || directions > 1 || points <= max_short_line)) return LineSolver::band;
  if (r.cols() == 1 && !fills_empty_cell(r, g) && !fills_empty_cell(s, h)) return LineSolver::walk;
  return band_fits ? LineSolver::band : LineSolver::merge;
}

LineSolver solver_for_resamples(double p, Index directions, Index points, Sizes sizes) {
  if (p > max_plain_order || !ranks_suit(points, std::max(sizes.n, sizes.m)))
    return band_suits(points, p) ? LineSolver::band : LineSolver::merge;
  const Index band_points = directions > 1 ? max_band_points : max_short_line;
  return points <= (p == 1 ? max_diagonal_points : band_points) ? LineSolver::band
                                                                : LineSolver::ranks;
}

}  // namespace pwinfer
