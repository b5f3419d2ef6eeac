#include "transport/line.hpp"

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

}  // namespace pwinfer
