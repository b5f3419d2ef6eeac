#include "transport/line_observations.hpp"

#include <numeric>

namespace pwinfer {

std::optional<Observations> Observations::of(const Vector& r, const Vector& s) {
  Observations observations;
  for (int side = 0; side < 2; ++side) {
    const auto mass = (side == 0 ? r : s).array();
    const Eigen::ArrayXd counts = mass / (mass > 0).select(mass, 1).minCoeff();
    if (counts.sum() > 2 * static_cast<double>(mass.size()) ||
        ((counts - counts.round()).abs() > 1e-15 * counts).any()) {
      return std::nullopt;
    }
    Order& points = observations.points_[side];
    for (Index i = 0; i < mass.size(); ++i) points.insert(points.end(), std::lround(counts[i]), i);
    observations.masses_[side].setConstant(std::ssize(points),
                                           1 / static_cast<double>(points.size()));
  }
  return observations;
}

PowerSum Observations::cost(const Eigen::Ref<const Vector>& projections, double p) const {
  thread_local std::array<UsedPoints, 2> supports;
  for (int side = 0; side < 2; ++side) {
    UsedPoints& support = supports[side];
    const Order& points = points_[side];
    if (support.points.size() != points.size()) {
      support.points.resize(points.size());
      std::iota(support.points.begin(), support.points.end(), 0);
      support.positions.resize(std::ssize(points), 1);
    }
    const std::span positions = column_of(support.positions, 0);
    for (std::size_t i = 0; i < points.size(); ++i) positions[i] = projections[points[i]];
    sort_values(positions);
  }
  if (points_[0].size() == points_[1].size() && (p == 1 || p == 2)) {
    const auto moves = supports[0].positions - supports[1].positions;
    return {masses_[0][0] * (p == 1 ? moves.lpNorm<1>() : moves.squaredNorm())};
  }
  return solve_merge({supports[0], masses_[0].data(), nullptr},
                     {supports[1], masses_[1].data(), nullptr}, 0, p,
                     tie_tolerance(std::max(masses_[0].size(), masses_[1].size())));
}

}  // namespace pwinfer
