#pragma once

#include "core/buffer.hpp"
#include "pwinfer/types.hpp"

namespace pwinfer {

/// Room for whole SIMD vectors.
constexpr Index padded(Index size) { return (size + 7) / 8 * 8; }

/// A row-major matrix whose rows are padded to whole SIMD vectors.
class PaddedMatrix {
 public:
  void resize(Index rows, Index columns) {
    rows_ = rows;
    columns_ = columns;
    room_for(data_, rows * padded(columns));
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  [[nodiscard]] Index stride() const { return padded(columns_); }
  [[nodiscard]] double* row(Index i) { return data_.data() + i * stride(); }
  [[nodiscard]] const double* row(Index i) const { return data_.data() + i * stride(); }
  [[nodiscard]] double operator()(Index i, Index j) const { return row(i)[j]; }

  [[nodiscard]] auto matrix() const {
    using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    return Eigen::Map<const Rows, 0, Eigen::OuterStride<>>(data_.data(), rows_, columns_, stride());
  }

 private:
  Index rows_ = 0;
  Index columns_ = 0;
  RawBuffer data_;
};

/// The costs min(|x_i - y_j| / unit, 1)^p between the rows of `x` and `y`.
struct Costs : PaddedMatrix {
  void fill(const Matrix& x, const Matrix& y, double p, double unit = 1);

  double largest = 0;
};

/// The rows of `points`, with the last repeated up to whole SIMD vectors.
Matrix with_padding(const Matrix& points);

/// Refuses at once if each thread cannot hold two matrices of that shape.
void require_room_for_costs(Index rows, Index columns);

}  // namespace pwinfer
