// The solvers whose SIMD lanes take replications. F and G are the cumulative sums of r and s along
// the line, and dF and dG those of the direction (g, h).
#pragma once

#include "transport/line/line.hpp"

namespace pwinfer {

/// A tile holds this many replications side by side for each point in turn.
constexpr Index tile_width = 32;

/// One tile of each input. `g` and `h` are null for costs. For p = 1 only the differences matter:
/// `r` holds r - s and `g` holds g - h.
struct Tile {
  const double* r;
  const double* s;
  const double* g;
  const double* h;
};

/// The cost is the sum over gaps i <= j of w_ij ((F_i - G_j)+ + (G_i - F_j)+), where w_ij >= 0 is
/// the cost's mixed difference. Only a band of terms is not zero, and for p = 1 only the diagonal.
/// SIMD lanes take replications, and never need different addresses.
Buffer band_table(const Line& line, double p);
void solve_band(const Line& line, double p, double tolerance, const Tile& tile, double* sums);

/// The derivative at one (r, s) is linear in dF and dG, plus a hinge for each tie between F and G.
/// A walk lists those terms once, for all directions that fill no empty cell.
struct Step {
  std::uint32_t point;
  bool second;    ///< whether this step adds a point of h to dG, not one of g to dF
  double linear;  ///< the coefficient of the sum that was added to
  double hinge;   ///< the coefficient of (dF - dG)+
};
std::vector<Step> plan_walk(const Line& line, const double* r, const double* s, double p,
                            double tolerance);
void solve_walk(std::span<const Step> steps, const Tile& tile, double* sums);

}  // namespace pwinfer
