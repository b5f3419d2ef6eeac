#include "core/support.hpp"

#include "core/memory.hpp"

namespace pwinfer {

Order occupied(const Eigen::Ref<const Batch>& mass, const Eigen::Ref<const Batch>& direction) {
  Vector size = Vector::Zero(mass.rows());
  for (Index b = 0; b < mass.cols(); ++b) size += mass.col(b);
  for (Index b = 0; b < direction.cols(); ++b) size += direction.col(b).cwiseAbs();
  Order cells(size.size());
  std::size_t count = 0;
  for (Index i = 0; i < size.size(); ++i) {
    cells[count] = i;
    count += static_cast<std::size_t>(size[i] > 0);
  }
  cells.resize(count);
  return cells;
}

Matrix rows_of(const Eigen::Ref<const Matrix>& matrix, const Order& rows) {
  Matrix result = large_matrix(std::ssize(rows), matrix.cols());
  for (Index j = 0; j < result.cols(); ++j) {
    for (Index i = 0; i < result.rows(); ++i) result(i, j) = matrix(rows[i], j);
  }
  return result;
}

}  // namespace pwinfer
