#include "projection/span.hpp"

#include <Eigen/QR>

namespace pwinfer {

std::optional<Span> own_span(const PointList& points) {
  // The factorisation grows with the square of the points, and past this it costs what it saves.
  constexpr Index most_points = 256;
  const Index size = points.rows();
  if (size > most_points || points.cols() < 2 * size) return std::nullopt;
  const Matrix centred = (points.matrix().transpose().colwise() - points.centre()) / points.unit();
  const Eigen::HouseholderQR<Matrix> factors(centred);
  const Matrix upper = factors.matrixQR().topRows(size).triangularView<Eigen::Upper>();
  return Span{factors.householderQ() * Matrix::Identity(points.cols(), size),
              points.unit() * upper.transpose()};
}

}  // namespace pwinfer
