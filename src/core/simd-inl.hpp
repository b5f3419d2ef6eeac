// Short names for vectors of doubles. Highway includes this file once for each instruction set.
#if defined(PWINFER_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PWINFER_SIMD_INL
#undef PWINFER_SIMD_INL
#else
#define PWINFER_SIMD_INL
#endif

#include <hwy/highway.h>

#include "pwinfer/types.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 8>;
using Vec = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;

constexpr Tag tag;
constexpr Index lanes = hn::MaxLanes(tag);

HWY_INLINE Vec splat(double x) { return hn::Set(tag, x); }
HWY_INLINE Vec load(const double* from) { return hn::LoadU(tag, from); }
HWY_INLINE void store(Vec v, double* to) { hn::StoreU(v, tag, to); }
HWY_INLINE double sum_of(Vec v) { return hn::GetLane(hn::SumOfLanes(tag, v)); }
HWY_INLINE double max_of(Vec v) { return hn::GetLane(hn::MaxOfLanes(tag, v)); }

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
