// Cumulative sums along a line, with the columns of a bundle in the SIMD lanes. Highway includes
// this file once for each instruction set.
#if defined(PWINFER_STAIRCASE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PWINFER_STAIRCASE_INL
#undef PWINFER_STAIRCASE_INL
#else
#define PWINFER_STAIRCASE_INL
#endif

#include "transport/line/bundle.hpp"
#include "transport/line/line.hpp"
#include "transport/line/shuffles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {

/// An array for each side.
using Rows = std::array<double*, 2>;

/// Rows of finite numbers, with padding before and after each.
class PaddedRows {
 public:
  static constexpr Index padding = 32;

  void make_room(Index rows, Index size) {
    // An odd number of cache lines keeps the rows out of each other's cache sets.
    stride_ = (((size + padding) / 8 + 2) | 1) * 8;
    room_for(buffer_, rows * stride_);
  }
  [[nodiscard]] double* row(Index i) { return buffer_.data() + i * stride_ + 8; }

 private:
  Buffer buffer_;
  Index stride_ = 0;
};

/// A quantile function: it takes the value position[i] up to level[i].
struct Staircase {
  [[nodiscard]] double top() const { return level[size - 1]; }

  /// Sets the level before the first step, and that of the last step and the padding.
  void close(double bottom, double ceiling) const {
    level[-1] = bottom;
    for (Index i = 0; i < PaddedRows::padding; i += lanes)
      store(splat(ceiling), level + size - 1 + i);
  }

  double* level;
  const double* position;
  Index size;
};

using Staircases = std::array<Staircase, 2>;

/// Costs need only the points with mass.
enum class Steps { all, rising };

template <class D, class Number>
HWY_INLINE auto load_weights(D d, const Number* from) {
  if constexpr (std::is_same_v<Number, double>) {
    return hn::LoadU(d, from);
  } else {
    const auto counts = hn::LoadU(hn::Rebind<Number, D>(), from);
    return hn::PromoteTo(d, hn::PromoteTo(hn::Rebind<std::int32_t, D>(), counts));
  }
}

/// Makes a staircase for each lane of `d`. `weights` has `Stride` numbers for each point.
template <Steps Kept, Index Stride, class D, class Number>
HWY_FLATTEN void climb_lanes(D d, const Number* weights, const double* totals,
                             const UsedPoints& support, Index column, PaddedRows& rows,
                             Staircase* stairs) {
  constexpr Index width = hn::MaxLanes(D());
  const Index size = support.size;
  rows.make_room(Kept == Steps::all ? width : 2 * width, size);
  double* const levels = rows.row(0);
  const Index stride = rows.row(1) - levels;
  const std::uint32_t* points = support.points.data();
  const double* positions = support.positions.col(column).data();
  const auto scale = hn::Div(hn::Set(d, 1), hn::LoadU(d, totals));
  auto sums = hn::Zero(d);
  std::array<double*, width> ends{};
  for (Index k = 0; k < width; ++k) ends[k] = levels + k * stride;
  for (Index i = 0; i < size; i += width) {
    std::array<hn::Vec<D>, width> square;
    for (Index k = 0; k < width; ++k) {
      __builtin_prefetch(weights + Stride * points[i + k + UsedPoints::padding / 2]);
      const auto weight = load_weights(d, weights + Stride * points[i + k]);
      sums = hn::Add(sums, weight);
      square[k] = hn::Mul(sums, scale);
      if constexpr (Kept == Steps::rising)
        square[k] = hn::IfThenElseZero(hn::Gt(weight, hn::Zero(d)), square[k]);
    }
    transpose(d, square);
    if constexpr (Kept == Steps::all) {
      for (Index k = 0; k < width; ++k) hn::StoreU(square[k], d, ends[k] + i);
    } else {
      // Empty points now have level zero, and no lane past the last point is above its floor.
      const auto floor = hn::IfThenZeroElse(hn::FirstN(d, size - i), hn::Set(d, HUGE_VAL));
      const auto here = hn::LoadU(d, positions + i);
      for (Index k = 0; k < width; ++k) {
        const auto rises = hn::Gt(square[k], floor);
        store_packed(d, here, rises, ends[k] + width * stride);
        ends[k] += store_packed(d, square[k], rises, ends[k]);
      }
    }
  }
  for (Index k = 0; k < width; ++k) {
    double* level = levels + k * stride;
    stairs[k] = Kept == Steps::all ? Staircase{level, positions, size}
                                   : Staircase{level, level + width * stride, ends[k] - level};
  }
}

/// Makes the staircases of pairs of bundles, a vector of columns at a time.
class Climber {
 public:
  /// Follows that column of the positions. The supports must outlive the calls to `climb`.
  void aim(const std::array<UsedPoints, 2>& supports, Index column) {
    supports_ = &supports;
    column_ = column;
  }

  /// Those of column b. Columns must be taken in order, and a result lasts until the next call.
  template <Steps Kept>
  Staircases climb(const BundlePair& pair, Index b) {
    for (int side = 0; side < 2 && b % lanes == 0; ++side) {
      const Bundle& bundle = pair[side];
      const auto fill = [&](const auto* weights) {
        if (bundle.width() == 1) {
          climb_lanes<Kept, 1>(hn::CappedTag<double, 1>(), weights, &bundle.totals[b],
                               (*supports_)[side], column_, rows_[side], stairs_[side].data());
        } else {
          climb_lanes<Kept, Bundle::full_width>(tag, weights + b, &bundle.totals[b],
                                                (*supports_)[side], column_, rows_[side],
                                                stairs_[side].data());
        }
      };
      bundle.counts.size() > 0 ? fill(bundle.counts.data()) : fill(bundle.reals.data());
    }
    return {stairs_[0][b % lanes], stairs_[1][b % lanes]};
  }

 private:
  const std::array<UsedPoints, 2>* supports_ = nullptr;
  Index column_ = 0;
  std::array<PaddedRows, 2> rows_;
  std::array<std::array<Staircase, lanes>, 2> stairs_{};
};

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
