// Moves between SIMD lanes. Highway includes this file once for each instruction set.
#if defined(PWINFER_SHUFFLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PWINFER_SHUFFLES_INL
#undef PWINFER_SHUFFLES_INL
#else
#define PWINFER_SHUFFLES_INL
#endif

#include <array>
#include <bit>

#include "core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {

/// For each lane, the entry of `window` at its index, which is below `lanes`.
template <class Indices>
HWY_INLINE Vec pick(const double* window, Indices indices) {
  return hn::TableLookupLanes(load(window), hn::IndicesFromVec(tag, indices));
}

/// For each mask, the lanes that are set, four bits to a lane. Highway 1.0's Compress does the
/// same, but GCC makes it copy its table on every call.
inline constexpr auto packing = [] {
  std::array<std::uint64_t, 256> table{};
  for (unsigned mask = 1; mask < table.size(); ++mask) {
    table[mask] = table[mask & (mask - 1)] << 4U | std::countr_zero(mask);
  }
  return table;
}();

/// Writes the lanes of `values` that are in the mask, and then others. Returns the mask's count.
template <class D>
HWY_INLINE Index store_packed(D d, hn::Vec<D> values, hn::Mask<D> mask, double* out) {
  const hn::RebindToUnsigned<D> bits;
  std::array<std::uint8_t, 8> set{};
  hn::StoreMaskBits(d, mask, set.data());
  const auto digits = hn::Set(bits, packing[set[0]]) >> hn::ShiftLeft<2>(hn::Iota(bits, 0));
  const auto taken = hn::IndicesFromVec(d, hn::And(digits, hn::Set(bits, 7)));
  hn::StoreU(hn::TableLookupLanes(values, taken), d, out);
  return static_cast<Index>(hwy::PopCount(set[0]));
}

template <class D, std::size_t Width>
HWY_INLINE void transpose([[maybe_unused]] D d,
                          [[maybe_unused]] std::array<hn::Vec<D>, Width>& square) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (Width > 1) {
    for (std::size_t round = 1; round < Width; round *= 2) {
      const auto before = square;
      for (std::size_t k = 0; k < Width / 2; ++k) {
        square[k] = hn::ConcatEven(d, before[2 * k + 1], before[2 * k]);
        square[k + Width / 2] = hn::ConcatOdd(d, before[2 * k + 1], before[2 * k]);
      }
    }
  }
#endif
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
