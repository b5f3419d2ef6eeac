// |x|^p on SIMD vectors. Highway includes this file once for each instruction set.
#if defined(PWINFER_POWER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PWINFER_POWER_INL
#undef PWINFER_POWER_INL
#else
#define PWINFER_POWER_INL
#endif

#include <hwy/contrib/math/math-inl.h>

#include <cmath>
#include <numbers>

#include "core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {

/// e^x to two units in the last place for x from `lowest` to 0, and zero below. With no overflow
/// and no subnormal result to allow for, it takes half the time of Highway's.
HWY_INLINE Vec exp_above(double lowest, Vec x) {
  // Adding this rounds to a whole number, and leaves its biased exponent in the low bits.
  const Vec rounder = splat(0x1.8p52 + 1023);
  const Vec shifted = hn::MulAdd(x, splat(std::numbers::log2e), rounder);
  const Vec doublings = hn::Sub(shifted, rounder);
  const Vec rest = hn::NegMulAdd(doublings, splat(0x1.a39ef35793c76p-33),
                                 hn::NegMulAdd(doublings, splat(0x1.62e42feep-1), x));
  const Vec square = hn::Mul(rest, rest);
  Vec even = splat(1.0 / 479001600);
  Vec odd = splat(1.0 / 6227020800);
  const auto add_terms = [&](double even_factorial, double odd_factorial) {
    even = hn::MulAdd(even, square, splat(1 / even_factorial));
    odd = hn::MulAdd(odd, square, splat(1 / odd_factorial));
  };
  add_terms(3628800, 39916800);
  add_terms(40320, 362880);
  add_terms(720, 5040);
  add_terms(24, 120);
  add_terms(2, 6);
  add_terms(1, 1);
  const Vec power =
      hn::BitCast(tag, hn::ShiftLeft<52>(hn::BitCast(hn::RebindToUnsigned<Tag>(), shifted)));
  return hn::IfThenElseZero(hn::Gt(x, splat(lowest)), hn::Mul(hn::MulAdd(odd, rest, even), power));
}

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
    return exp_above(-700, exponent);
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
