#include "projection/orthonormal.hpp"

#include <Eigen/QR>

#include "core/buffer.hpp"
#include "core/loops.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "projection/orthonormal.cpp"
#include <hwy/foreach_target.h>

#include "core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

// Takes the parts along `Count` orthonormal columns out of another.
template <Index Count>
HWY_INLINE void remove_parts(const double* axes, Index stride, double* column) {
  std::array<Vec, Count> parts;
  for (Vec& part : parts) part = splat(0);
  for (Index i = 0; i < stride; i += lanes) {
    for (Index q = 0; q < Count; ++q)
      parts[q] = hn::MulAdd(load(axes + q * stride + i), load(column + i), parts[q]);
  }
  for (Vec& part : parts) part = hn::SumOfLanes(tag, part);
  for (Index i = 0; i < stride; i += lanes) {
    Vec rest = load(column + i);
    for (Index q = 0; q < Count; ++q)
      rest = hn::NegMulAdd(parts[q], load(axes + q * stride + i), rest);
    store(rest, column + i);
  }
}

}  // namespace

// Eigen's QR takes five times as long. Gaussian columns are independent enough for Gram-Schmidt,
// if one that loses most of its length goes round again.
void gram_schmidt(double* columns, Index stride, Index count) {
  for (Index j = 0; j < count; ++j) {
    Eigen::Map<Vector> column(columns + j * stride, stride);
    double length = column.norm();
    for (double before = HUGE_VAL; length < 0.01 * before;) {
      Index q = 0;
      for (; q + 4 <= j; q += 4) remove_parts<4>(columns + q * stride, stride, column.data());
      for (; q < j; ++q) remove_parts<1>(columns + q * stride, stride, column.data());
      before = std::exchange(length, column.norm());
    }
    column *= 1 / length;
  }
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(gram_schmidt);

Matrix random_frame(Index dimension, Index columns, Stream& stream) {
  const Index stride = ceil_div(dimension, 8) * 8;
  Buffer buffer(stride * columns);
  auto frame = Eigen::Map<Matrix>(buffer.data(), stride, columns).topRows(dimension);
  frame = normal_matrix(dimension, columns, stream);
  HWY_DYNAMIC_DISPATCH(gram_schmidt)(buffer.data(), stride, columns);
  return frame;
}

Matrix orthonormalized(const Matrix& columns) {
  if (columns.cols() == 1 && columns.norm() > 1e-100) return columns.normalized();
  return Eigen::HouseholderQR<Matrix>(columns).householderQ() *
         Matrix::Identity(columns.rows(), columns.cols());
}

}  // namespace pwinfer
#endif
