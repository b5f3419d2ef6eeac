#include "transport/line/problems.hpp"

#include "core/loops.hpp"
#include "core/support.hpp"
#include "core/watch.hpp"

namespace pwinfer {
namespace {

// The band's work grows with the square of the size, and merging is faster from about here.
constexpr Index max_band_points = 256;

// Up to here nothing beats the band, even for one direction.
constexpr Index max_short_line = 24;

// Past this a tile would take more memory than its batch.
constexpr Index max_tiled_points = Index{1} << 19;

bool band_suits(Index points, double p) {
  return p == 1 || (points <= max_band_points && p <= max_plain_order);
}

// Lays out `count` columns in tiles. A single column is repeated, and so is the last to fill up.
template <class Columns>
Buffer tiled(const Columns& batch, Index count) {
  const Index tiles = batch.size() == 0 ? 0 : ceil_div(count, tile_width);
  Buffer buffer;
  double* out = room_for(buffer, tiles * tile_width * batch.rows());
  constexpr Index strip = 64;
  for (Index tile = 0; tile < tiles; ++tile, out += tile_width * batch.rows()) {
    for (Index first = 0; first < batch.rows(); first += strip) {
      for (Index lane = 0; lane < tile_width; ++lane) {
        const Index column = std::min(tile * tile_width + lane, batch.cols() - 1);
        for (Index i = first; i < std::min(first + strip, batch.rows()); ++i) {
          out[i * tile_width + lane] = batch(i, column);
        }
      }
    }
  }
  return buffer;
}

std::vector<char> used_points(const Batch& mass, const Batch& direction) {
  std::vector<char> used(mass.rows());
  for (const Index i : occupied(mass, direction)) used[i] = 1;
  return used;
}

// Far above rounding, and far below the gaps between sums that are not tied.
constexpr double tie_breaking_step = 0x1p-30;

// A cell that the direction touches keeps some mass, so that it is not skipped.
Batch stepped(const Batch& mass, const Batch& direction, const Vector& steps) {
  Batch result(direction.rows(), direction.cols());
  for (Index b = 0; b < result.cols(); ++b) {
    const auto along = direction.col(b).array();
    result.col(b) = (mass.col(std::min(b, mass.cols() - 1)).array() + steps[b] * along)
                        .max(along.abs() * 1e-100);
  }
  return result;
}

bool fills_empty_cell(const Batch& mass, const std::vector<char>& is_used) {
  for (Index i = 0; i < mass.rows(); ++i) {
    if (mass(i, 0) == 0 && is_used[i] != 0) return true;
  }
  return false;
}

}  // namespace

LineProblems::LineProblems(double p, Index directions, const Batch& r, const Batch& s,
                           const Batch& g, const Batch& h)
    : p_(p), r_(r), s_(s), g_(g), h_(h), tolerance_(tie_tolerance(r.rows())) {
  const Index points = r.rows();
  const bool is_derivative = g.size() > 0;
  const bool fills_lanes = count() >= tile_width / 4 && points <= max_tiled_points;
  // Derivatives and sparse samples cost the band more. That tells when powers are cheap.
  const bool is_slow = p == 2 && points > max_band_points / 4 &&
                       (is_derivative || 4 * (r.col(0).array() == 0).count() > points);
  const bool band_fits = fills_lanes && band_suits(points, p) && !is_slow;
  // The band's table serves all of a line's directions at once.
  const bool band_is_best =
      band_fits && (p == 1 || directions > 1 || points <= max_short_line || !is_derivative);
  if (!band_is_best) is_used_ = {used_points(r, g), used_points(s, h)};
  if (!band_is_best && fills_lanes && r.cols() == 1 && p <= max_plain_order &&
      !fills_empty_cell(r, is_used_[0]) && !fills_empty_cell(s, is_used_[1])) {
    solver_ = Solver::walk;
    tiles_ = {Buffer(), Buffer(), tiled(g, count()), tiled(h, count())};
  } else if (band_fits) {
    solver_ = Solver::band;
    if (p == 1) {
      tiles_ = {tiled(r - s, count()), {}, tiled(g - h, count()), {}};
    } else {
      tiles_ = {tiled(r, count()), tiled(s, count()), tiled(g, count()), tiled(h, count())};
    }
  } else if (is_derivative) {
    const Vector lengths = (g.colwise().squaredNorm() + h.colwise().squaredNorm()).cwiseSqrt();
    const Vector steps = tie_breaking_step * lengths.cwiseMax(1e-150).cwiseInverse();
    stepped_ = {stepped(r, g, steps), stepped(s, h, steps)};
  }
}

void LineProblems::prepare(Line& line, double p) {
  if (band_suits(line.size(), p)) line.table = band_table(line, p);
}

bool LineProblems::is_faster_by_rank(Index points, Index directions, double p) {
  // For p = 1 the band wins until its tile leaves the cache.
  if (p == 1) return points > 1 << 14;
  return p <= max_plain_order && points > (directions == 1 ? max_short_line : max_band_points);
}

double LineProblems::bytes(Index points, Index directions, double p) {
  const Index table = p == 1 ? 1 : band_suits(points, p) ? points / 2 : 0;
  return static_cast<double>(points) * static_cast<double>(4 + 8 * (directions + table)) + 200;
}

void LineProblems::solve(std::span<const Line> lines, std::span<PowerSum> sums) const {
  if (solver_ != Solver::merge) return solve_tiles(lines, sums);
  std::array<UsedPoints, 2> supports;
  for (const Line& line : lines) {
    for (int side = 0; side < 2; ++side) line.select(is_used_[side], supports[side]);
    solve_by_merging(supports, line.weights, sums);
  }
}

void LineProblems::solve_tiles(std::span<const Line> lines, std::span<PowerSum> sums) const {
  std::vector<std::vector<Step>> walks;
  if (solver_ == Solver::walk) {
    for (const Line& line : lines) {
      walks.push_back(plan_walk(line, r_.data(), s_.data(), p_, tolerance_));
    }
  }
  for (Index first = 0; first < count(); first += tile_width) {
    const auto start = [&](const Buffer& tiles) {
      return tiles.empty() ? nullptr : tiles.data() + first * r_.rows();
    };
    const Tile tile{start(tiles_[0]), start(tiles_[1]), start(tiles_[2]), start(tiles_[3])};
    std::array<double, tile_width> costs{};
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (i % 8 == 0) heartbeat();
      if (solver_ == Solver::band) {
        solve_band(lines[i], p_, tolerance_, tile, costs.data());
      } else {
        solve_walk(walks[i], tile, costs.data());
      }
    }
    for (Index b = first; b < std::min(first + tile_width, count()); ++b) {
      sums[b].add({costs[b - first]}, p_);
    }
  }
}

void LineProblems::solve_by_merging(const std::array<UsedPoints, 2>& supports,
                                    const Vector& weights, std::span<PowerSum> sums) const {
  for (Index b = 0; b < count(); ++b) {
    heartbeat();
    const auto column = [b](const Batch& batch) {
      return batch.size() == 0 ? nullptr : batch.col(std::min(b, batch.cols() - 1)).data();
    };
    for (Index q = 0; q < weights.size(); ++q) {
      PowerSum cost = solve_merge(
          {supports[0], column(g_.size() > 0 ? stepped_[0] : r_), column(g_)},
          {supports[1], column(g_.size() > 0 ? stepped_[1] : s_), column(h_)}, q, p_, tolerance_);
      cost.sum *= weights[q];
      sums[b].add(cost, p_);
    }
  }
}

}  // namespace pwinfer
