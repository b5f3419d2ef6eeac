#include "transport/costs.hpp"

#include <fmt/format.h>

#include "core/memory.hpp"
#include "core/watch.hpp"
#include "pwinfer/execution.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/costs.cpp"
#include <hwy/foreach_target.h>

#include "transport/power-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

// Eight points at a time, one coordinate after another. The last point fills up the last panel.
const double* panels_of(const Matrix& points, Buffer& buffer) {
  const Index size = points.rows();
  double* out = room_for(buffer, padded(size) * points.cols());
  for (Index first = 0; first < size; first += 8) {
    for (Index c = 0; c < points.cols(); ++c) {
      for (Index i = first; i < first + 8; ++i) *out++ = points(std::min(i, size - 1), c);
    }
  }
  return buffer.data();
}

// Differences lose no digits between near points, as a matrix product would.
template <class Power>
double fill_rows(Power power, const Matrix& x, const Matrix& y, double unit, PaddedMatrix& costs) {
  thread_local std::array<Buffer, 2> buffers;
  const double* rows = panels_of(x, buffers[0]);
  const double* columns = panels_of(y, buffers[1]);
  const Index dimension = x.cols();
  const Index cached_columns = padded(1 + (1 << 15) / dimension);
  const Vec scale = splat(1 / (unit * unit));
  Vec largest = splat(0);
  const auto fill_tile = [&](Index i, Index j) {
    const double* own = rows + i * dimension;
    const double* others = columns + j / 8 * 8 * dimension + j % 8;
    std::array<Vec, 8> sums;
    for (Vec& sum : sums) sum = splat(0);
    for (Index c = 0; c < 8 * dimension; c += 8) {
      for (Index q = 0; q < 8; ++q) {
        const Vec step = hn::Sub(load(others + c), splat(own[c + q]));
        sums[q] = hn::MulAdd(step, step, sums[q]);
      }
    }
    for (Index q = 0; q < 8; ++q) {
      Vec cost = hn::Min(hn::Mul(sums[q], scale), splat(1));
      if constexpr (!std::is_same_v<Power, SecondPower>) cost = power(hn::Sqrt(cost));
      largest = hn::Max(largest, cost);
      store(cost, costs.row(std::min(i + q, x.rows() - 1)) + j);
    }
  };
  for (Index first = 0; first < costs.stride(); first += cached_columns) {
    const Index last = std::min(first + cached_columns, costs.stride());
    for (Index i = 0; i < x.rows(); i += 8) {
      if (i % 64 == 0) heartbeat();
      for (Index j = first; j < last; j += lanes) fill_tile(i, j);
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
  largest = HWY_DYNAMIC_DISPATCH(fill_costs)(x, y, p, unit, *this);
}

Matrix with_padding(const Matrix& points) {
  Matrix result(padded(points.rows()), points.cols());
  result.topRows(points.rows()) = points;
  result.bottomRows(result.rows() - points.rows()).rowwise() = points.row(points.rows() - 1);
  return result;
}

void require_room_for_costs(Index rows, Index columns) {
  if (rows * columns < 100'000) return;
  require_memory(
      16.0 * static_cast<double>(rows * padded(columns)) * threads(),
      fmt::format("transport between {} and {} points on {} threads", rows, columns, threads()),
      fmt::format("{}merge points with --bins, or use the sliced or max-sliced distance",
                  threads() > 1 ? "use fewer --threads, " : ""));
}

}  // namespace pwinfer
#endif
