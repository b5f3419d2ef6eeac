#include "core/product.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/product.cpp"
#include <hwy/foreach_target.h>

#include "core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

using Factor = const Eigen::Ref<const Eigen::MatrixXf>&;
using Floats = hn::CappedTag<float, 16>;
constexpr Floats floats;
constexpr Index width = hn::MaxLanes(floats);

// Only the widest vectors come with registers for four.
constexpr Index vectors = width == 16 ? 4 : 2;

template <Index Columns>
HWY_INLINE void multiply_tile(Factor a, Factor b, Index top, Index left, float* out, Index stride) {
  std::array<hn::Vec<Floats>, vectors * Columns> sums;
  sums.fill(hn::Zero(floats));
  const float* column = a.data() + top;
  const float* factors = b.data() + left * b.outerStride();
  for (Index k = 0; k < a.cols(); ++k, column += a.outerStride()) {
    std::array<hn::Vec<Floats>, vectors> own;
    for (Index v = 0; v < vectors; ++v) own[v] = hn::LoadU(floats, column + v * width);
    for (Index q = 0; q < Columns; ++q) {
      const auto factor = hn::Set(floats, factors[q * b.outerStride() + k]);
      for (Index v = 0; v < vectors; ++v)
        sums[q * vectors + v] = hn::MulAdd(own[v], factor, sums[q * vectors + v]);
    }
  }
  for (Index q = 0; q < Columns; ++q) {
    for (Index v = 0; v < vectors; ++v)
      hn::StoreU(sums[q * vectors + v], floats, out + (left + q) * stride + top + v * width);
  }
}

}  // namespace

void multiply(Factor a, Factor b, float* out, Index stride) {
  for (Index top = 0; top < a.rows(); top += vectors * width) {
    Index left = 0;
    for (; left + 6 <= b.cols(); left += 6) multiply_tile<6>(a, b, top, left, out, stride);
    for (; left + 2 <= b.cols(); left += 2) multiply_tile<2>(a, b, top, left, out, stride);
    if (left < b.cols()) multiply_tile<1>(a, b, top, left, out, stride);
  }
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(multiply);

void multiply(const Eigen::Ref<const Eigen::MatrixXf>& a,
              const Eigen::Ref<const Eigen::MatrixXf>& b, Eigen::Ref<Eigen::MatrixXf> out) {
  HWY_DYNAMIC_DISPATCH(multiply)(a, b, out.data(), out.outerStride());
}

}  // namespace pwinfer
#endif
