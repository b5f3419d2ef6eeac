#include "transport/line/problems.hpp"

#include "core/loops.hpp"
#include "core/watch.hpp"
#include "transport/line/solvers.hpp"
#include "transport/ties.hpp"

namespace pwinfer {
namespace {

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

}  // namespace

LineProblems::LineProblems(LineSolver solver, double p, const Batch& r, const Batch& s,
                           const Batch& g, const Batch& h)
    : solver_(solver), p_(p), r_(r), s_(s), count_(std::max(r.cols(), g.cols())) {
  if (solver == LineSolver::walk) {
    tiles_ = {Buffer(), Buffer(), tiled(g, count_), tiled(h, count_)};
  } else if (solver == LineSolver::band && p == 1) {
    tiles_ = {tiled(r - s, count_), {}, tiled(g - h, count_), {}};
  } else if (solver == LineSolver::band) {
    tiles_ = {tiled(r, count_), tiled(s, count_), tiled(g, count_), tiled(h, count_)};
  } else {
    for (Index first = 0, width = 0; first < count_; first += width) {
      width = Bundle::width_for(count_ - first);
      const std::array<Vector, 2> ones{Vector::Ones(width), Vector::Ones(width)};
      if (r.cols() < count_) {
        merges_.add_masses(r.replicate(1, width), s.replicate(1, width), ones);
      } else {
        merges_.add_masses(r.middleCols(first, width), s.middleCols(first, width), ones);
      }
      if (g.size() > 0)
        merges_.add_directions(g.middleCols(first, width), h.middleCols(first, width));
    }
  }
}

void LineProblems::prepare(Line& line, double p) {
  if (band_suits(line.size(), p)) line.table = band_table(line, p);
}

double LineProblems::bytes(Index points, Index directions, double p) {
  const Index table = p == 1 ? 1 : band_suits(points, p) ? points / 2 : 0;
  return static_cast<double>(points) * static_cast<double>(4 + 8 * (directions + table)) + 200;
}

void LineProblems::solve(std::span<const Line> lines, std::span<PowerSum> sums) const {
  if (!merges_.masses.empty()) return merges_.solve(lines, p_, sums);
  const double tolerance = tie_tolerance(r_.rows());
  std::vector<std::vector<Step>> walks;
  if (solver_ == LineSolver::walk) {
    for (const Line& line : lines) {
      walks.push_back(plan_walk(line, r_.data(), s_.data(), p_, tolerance));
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
      if (solver_ == LineSolver::band) {
        solve_band(lines[i], p_, tolerance, tile, costs.data());
      } else {
        solve_walk(walks[i], tile, costs.data());
      }
    }
    for (Index b = first; b < std::min(first + tile_width, count()); ++b) {
      sums[b].add({costs[b - first]}, p_);
    }
  }
}

}  // namespace pwinfer
