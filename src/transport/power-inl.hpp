// |x|^p on SIMD vectors. Highway includes this file once for each instruction set.
#if defined(PWINFER_POWER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PWINFER_POWER_INL
#undef PWINFER_POWER_INL
#else
#define PWINFER_POWER_INL
#endif

#include <hwy/contrib/math/math-inl.h>

#include <cmath>
#include <limits>

#include "core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {

struct FirstPower {
  HWY_INLINE Vec operator()(Vec x) const { return hn::Abs(x); }
};

struct SecondPower {
  HWY_INLINE Vec operator()(Vec x) const { return hn::Mul(x, x); }
};

struct HalfIntegerPower {
  int halves;
  HWY_INLINE Vec operator()(Vec x) const {
    x = hn::Abs(x);
    Vec result = halves % 2 == 1 ? hn::Mul(x, hn::Sqrt(x)) : x;
    for (int i = 1; i < halves / 2; ++i) result = hn::Mul(result, x);
    return result;
  }
};

/// |x / unit|^p, for |x| up to the unit. Larger ones count as the unit.
struct RealPower {
  double p;
  double unit;
  HWY_INLINE Vec operator()(Vec x) const {
    const Vec ratio = hn::Min(hn::Mul(hn::Abs(x), splat(1 / unit)), splat(1));
    const Vec exponent = hn::Mul(splat(p), hn::Log(tag, hn::Max(ratio, splat(1e-307))));
    const Vec lowest = splat(-700);
    return hn::IfThenElseZero(hn::Gt(exponent, lowest), hn::Exp(tag, hn::Max(exponent, lowest)));
  }
};

/// Calls `use` with the fastest way to raise numbers of size at most 1 to the power p.
template <class Use>
HWY_INLINE auto with_power(double p, Use use) {
  if (p == 1) return use(FirstPower{});
  if (p == 2) return use(SecondPower{});
  if (p <= 16 && 2 * p == std::floor(2 * p)) return use(HalfIntegerPower{static_cast<int>(2 * p)});
  return use(RealPower{p, 1});
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
