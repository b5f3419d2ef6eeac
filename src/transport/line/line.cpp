#include "transport/line/line.hpp"

namespace pwinfer {

Line::Line(const Eigen::Ref<const Matrix>& projections, Vector direction_weights)
    : positions(projections.rows(), projections.cols()), weights(std::move(direction_weights)) {
  const Index middle = projections.cols() / 2;
  order = sort_order({projections.col(middle).data(), static_cast<std::size_t>(size())},
                     column_of(positions, middle));
  for (Index q = 0; q < positions.cols(); ++q) {
    if (q == middle) continue;
    for (Index i = 0; i < size(); ++i) positions(i, q) = projections(order[i], q);
  }
}

void Line::select(const std::vector<char>& is_used, UsedPoints& support) const {
  constexpr Index padding = UsedPoints::padding;
  support.points.resize(size() + padding);
  support.positions.resize(size() + padding, weights.size());
  Index kept = 0;
  for (Index q = 0; q < weights.size(); ++q) {
    kept = 0;
    for (Index i = 0; i < size(); ++i) {
      support.points[kept] = order[i];
      support.positions(kept, q) = positions(i, q);
      kept += is_used[order[i]];
    }
    support.positions.col(q).segment(kept, padding).setConstant(support.positions(kept - 1, q));
  }
  std::fill_n(support.points.begin() + kept, padding, support.points[kept - 1]);
  support.size = kept;
}

}  // namespace pwinfer
