#include "transport/costs.hpp"

#include <fmt/format.h>

#include "core/memory.hpp"
#include "pwinfer/execution.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/costs.cpp"
#include <hwy/foreach_target.h>

#include "transport/power-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

template <class Power>
double fill_rows(Power power, const Matrix& x, const Matrix& y, double unit, PaddedMatrix& costs) {
  const Vec scale = splat(1 / (unit * unit));
  const Index stride = costs.stride();
  Vec largest = splat(0);
  for (Index i = 0; i < x.rows(); ++i) {
    double* row = costs.row(i);
    // One coordinate at a time, with the row as the running sum, streams through memory.
    for (Index c = 0; c < x.cols(); ++c) {
      const Vec own = splat(x(i, c));
      const double* others = y.col(c).data();
      const bool is_last = c + 1 == x.cols();
      for (Index j = 0; j < stride; j += lanes) {
        const Vec step = hn::Sub(load(others + j), own);
        Vec sum = hn::MulAdd(step, step, c == 0 ? splat(0) : load(row + j));
        if (is_last) {
          sum = hn::Min(hn::Mul(sum, scale), splat(1));
          if constexpr (!std::is_same_v<Power, SecondPower>) sum = power(hn::Sqrt(sum));
          largest = hn::Max(largest, sum);
        }
        store(sum, row + j);
      }
    }
  }
  return max_of(largest);
}

}  // namespace

double fill_costs(const Matrix& x, const Matrix& y, double p, double unit, PaddedMatrix& costs) {
  return with_power(p, [&](auto power) { return fill_rows(power, x, y, unit, costs); });
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(fill_costs);

void Costs::fill(const Matrix& x, const Matrix& y, double p, double unit) {
  resize(x.rows(), y.rows());
  largest = HWY_DYNAMIC_DISPATCH(fill_costs)(x, with_padding(y), p, unit, *this);
}

Matrix with_padding(const Matrix& points) {
  Matrix result(padded(points.rows()), points.cols());
  result.topRows(points.rows()) = points;
  result.bottomRows(result.rows() - points.rows()).rowwise() = points.row(points.rows() - 1);
  return result;
}

void require_room_for_costs(Index rows, Index columns) {
  if (rows * columns < 1'000'000) return;
  require_memory(
      16.0 * static_cast<double>(rows * padded(columns)) * threads(),
      fmt::format("transport between {} and {} points on {} threads", rows, columns, threads()),
      "merge points with --bins, or use the sliced or max-sliced distance");
}

}  // namespace pwinfer
#endif
