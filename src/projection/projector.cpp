#include "projection/projector.hpp"

#include <algorithm>
#include <cmath>

#include "core/loops.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "projection/projector.cpp"
#include <hwy/foreach_target.h>

#include "core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

constexpr Index panel_points = Projector::panel_points;

template <Index Columns>
HWY_INLINE void project_panel(const double* panel, const Eigen::Ref<const Matrix>& directions,
                              Index first, double* out, Index stride) {
  for (Index lane = 0; lane < panel_points; lane += 2 * lanes) {
    std::array<Vec, 2 * Columns> sums;
    for (Vec& sum : sums) sum = splat(0);
    for (Index c = 0; c < directions.rows(); ++c) {
      const Vec low = load(panel + c * panel_points + lane);
      const Vec high = load(panel + c * panel_points + lane + lanes);
      for (Index q = 0; q < Columns; ++q) {
        const Vec factor = splat(directions(c, first + q));
        sums[2 * q] = hn::MulAdd(factor, low, sums[2 * q]);
        sums[2 * q + 1] = hn::MulAdd(factor, high, sums[2 * q + 1]);
      }
    }
    for (Index q = 0; q < Columns; ++q) {
      // Far more columns than the processor follows by itself.
      __builtin_prefetch(out + (first + q) * stride + lane + 2 * panel_points, 1);
      __builtin_prefetch(out + (first + q) * stride + lane + 2 * panel_points + lanes, 1);
      store(sums[2 * q], out + (first + q) * stride + lane);
      store(sums[2 * q + 1], out + (first + q) * stride + lane + lanes);
    }
  }
}

}  // namespace

// Eigen's product would be fixed at compile time to the oldest instruction set.
void project_panels(const double* panels, Index padded_size,
                    const Eigen::Ref<const Matrix>& directions, double* out, Index stride) {
  for (Index i = 0; i < padded_size; i += panel_points) {
    const double* panel = panels + i * directions.rows();
    Index q = 0;
    const auto take = [&]<Index Columns>() {
      for (; q + Columns <= directions.cols(); q += Columns) {
        project_panel<Columns>(panel, directions, q, out + i, stride);
      }
    };
    // Only the widest vectors come with registers for eight columns.
    if constexpr (lanes == 8) take.operator()<8>();
    take.operator()<4>();
    take.operator()<1>();
  }
}

void pull_back_panels(const double* panels, const Eigen::Ref<const Vector>& weights,
                      Eigen::Ref<Vector> out) {
  thread_local Buffer buffer;
  const Index dimension = out.size();
  double* sums = room_for(buffer, dimension * lanes);
  std::fill_n(sums, dimension * lanes, 0);
  std::array<double, panel_points> last{};
  for (Index i = 0; i < weights.size(); i += panel_points) {
    const double* weight = weights.data() + i;
    if (i + panel_points > weights.size()) {
      std::copy(weight, weights.data() + weights.size(), last.begin());
      weight = last.data();
    }
    for (Index c = 0; c < dimension; ++c) {
      Vec sum = splat(0);
      for (Index lane = 0; lane < panel_points; lane += lanes) {
        sum = hn::MulAdd(load(weight + lane),
                         load(panels + i * dimension + c * panel_points + lane), sum);
      }
      store(hn::Add(sum, load(sums + c * lanes)), sums + c * lanes);
    }
  }
  for (Index c = 0; c < dimension; ++c) out[c] = sum_of(load(sums + c * lanes));
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(project_panels);
HWY_EXPORT(pull_back_panels);

auto Projector::packer(double* panels, Index first) const {
  return [panels, first, dimension = dimension_, origin = centre_.data(), scale = 1 / unit_](
             Index i, Index j, double value) {
    const Index lane = i & (panel_points - 1);
    panels[(i - lane - first) * dimension + j * panel_points + lane] = (value - origin[j]) * scale;
  };
}

Projector::Projector(const PointList& points, const PointList* source)
    : size_(points.rows()),
      dimension_(points.cols()),
      unit_(points.unit()),
      centre_(points.centre()),
      source_(source) {}

Projector::Projector(const PointList& points) : Projector(points, nullptr) {
  const Index panel_size = panel_points * dimension_;
  double* panels = room_for(panels_, ceil_div(size_, panel_points) * panel_size);
  std::fill(panels_.end() - panel_size, panels_.end(), 0);
  points.for_each(packer(panels, 0));
}

Projector Projector::in_place(const PointList& points) { return {points, &points}; }

Eigen::Ref<const Matrix> Projector::project(const Eigen::Ref<const Matrix>& directions,
                                            RawBuffer& storage) const {
  const Index padded = ceil_div(size_, panel_points) * panel_points;
  double* out = room_for(storage, padded * directions.cols());
  constexpr Index task_points = 64 * panel_points;
  if (is_in_place()) {
    parallel_for(ceil_div(size_, task_points), [&](Index task) {
      Buffer panel(panel_points * dimension_);
      for (Index i = task * task_points; i < std::min((task + 1) * task_points, size_);
           i += panel_points) {
        source_->for_each_in(i, std::min(panel_points, size_ - i), 0, dimension_,
                             packer(panel.data(), i));
        HWY_DYNAMIC_DISPATCH(project_panels)
        (panel.data(), panel_points, directions, out + i, padded);
      }
    });
  } else {
    const Index step = size_ > many_points ? task_points : padded;
    parallel_for(ceil_div(padded, step), [&](Index task) {
      const Index i = task * step;
      HWY_DYNAMIC_DISPATCH(project_panels)
      (&panels_[i * dimension_], std::min(step, padded - i), directions, out + i, padded);
    });
  }
  return Eigen::Map<const Matrix>(out, padded, directions.cols()).topRows(size_);
}

void Projector::copy_point(Index i, Eigen::Ref<Vector> out) const {
  const Index lane = i % panel_points;
  for (Index j = 0; j < dimension_; ++j)
    out[j] = panels_[(i - lane) * dimension_ + j * panel_points + lane];
}

void Projector::copy_column(Index j, Eigen::Ref<Vector> out) const {
  for (Index i = 0; i < size_; i += panel_points) {
    std::copy_n(&panels_[i * dimension_ + j * panel_points], std::min(panel_points, size_ - i),
                &out[i]);
  }
}

Matrix Projector::pull_back(const Matrix& weights) const {
  Matrix sums(dimension_, weights.cols());
  for (Index j = 0; j < weights.cols(); ++j)
    HWY_DYNAMIC_DISPATCH(pull_back_panels)(panels_.data(), weights.col(j), sums.col(j));
  return sums;
}

}  // namespace pwinfer
#endif
