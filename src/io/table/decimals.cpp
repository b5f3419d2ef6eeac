#include "io/table/decimals.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/table/decimals.cpp"
#include <hwy/foreach_target.h>

#include "core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {

#if HWY_NATIVE_FMA && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr hn::RebindToUnsigned<Tag> u64;
constexpr hn::Repartition<std::uint32_t, Tag> u32;
constexpr hn::Repartition<std::uint16_t, Tag> u16;
constexpr hn::Repartition<std::uint8_t, Tag> u8;
using Words = hn::Vec<decltype(u64)>;

constexpr Index window = 24;
constexpr Index chunk = 64;
constexpr std::uint64_t every_byte = 0x0101010101010101;

constexpr std::uint64_t max_scale = 22;  // the last power of ten that a double holds exactly

HWY_INLINE Vec power_of_ten(Words scale) {
  constexpr std::array factors{1e1, 1e2, 1e4, 1e8, 1e16};
  Vec power = splat(1);
  for (std::size_t bit = 0; bit < factors.size(); ++bit) {
    const Mask has_bit = hn::RebindMask(tag, hn::TestBit(scale, hn::Set(u64, 1U << bit)));
    power = hn::IfThenElse(has_bit, hn::Mul(power, splat(factors[bit])), power);
  }
  return power;
}

// Cells without their signs and exponents, aligned on their last digits.
struct Mantissas {
  void set(Index i, std::string_view cell, std::string_view text) {
    const auto offset =
        std::bit_cast<std::uintptr_t>(cell.data()) - std::bit_cast<std::uintptr_t>(text.data());
    if (offset < window || offset >= text.size() || cell.empty()) {
      length[i] = 0;
      return;
    }
    std::int64_t power = 0;
    const auto minus = static_cast<std::uint64_t>(cell[0] == '-');
    const char* end = cell.data() + cell.size();
    const auto digit = [](char c) { return static_cast<unsigned char>(c - '0'); };
    if (end[-4] == 'e' && cell.size() > 4 && (end[-3] == '+' || end[-3] == '-') &&
        digit(end[-2]) <= 9 && digit(end[-1]) <= 9) {
      power = (end[-3] == '-' ? -1 : 1) * (10 * digit(end[-2]) + digit(end[-1]));
      end -= 4;
    }
    const std::uint64_t size = end - cell.data() - minus;
    length[i] = size < window ? size * every_byte : 0;
    sign[i] = minus << 63U;
    exponent[i] = power;
    for (Index k = 0; k < 3; ++k) std::memcpy(&words[k][i], end - 8 * (k + 1), 8);
  }

  using Column = std::array<std::uint64_t, chunk>;
  std::array<Column, 3> words;  // the last eight bytes first
  Column length;                // in every byte
  Column sign;
  Column exponent;
};

HWY_INLINE Vec eight_digits(Words digits) {
  const auto ones = hn::BitCast(u16, digits);
  const auto pairs =
      hn::BitCast(u32, hn::Add(hn::Mul(hn::And(ones, hn::Set(u16, 0xFF)), hn::Set(u16, 10)),
                               hn::ShiftRight<8>(ones)));
  const auto fours = hn::Add(hn::Mul(hn::And(pairs, hn::Set(u32, 0xFFFF)), hn::Set(u32, 100)),
                             hn::ShiftRight<16>(pairs));
  const Words all = hn::Add(hn::MulEven(fours, hn::Set(u32, 10'000)),
                            hn::ShiftRight<32>(hn::BitCast(u64, fours)));
  return hn::Sub(hn::Or(hn::BitCast(tag, all), splat(0x1p52)), splat(0x1p52));
}

// (1e8 high + low) / divisor. The remainder is exact, so the result is the nearest double unless
// a hair's change in the correction rounds the other way.
HWY_INLINE Vec nearest_quotient(Vec high, Vec low, Vec divisor) {
  const Vec rounded = hn::MulAdd(high, splat(1e8), low);
  const Vec lost = hn::Add(hn::MulSub(high, splat(1e8), rounded), low);
  const Vec quotient = hn::Div(rounded, divisor);
  const Vec correction =
      hn::Mul(hn::Add(hn::NegMulAdd(quotient, divisor, rounded), lost), hn::Div(splat(1), divisor));
  const Vec more = hn::MulAdd(correction, splat(1 + 0x1p-40), quotient);
  const Vec less = hn::MulAdd(correction, splat(1 - 0x1p-40), quotient);
  return hn::IfThenElse(hn::Eq(more, less), more, splat(NAN));
}

// Numbers as (1e8 high + low) / divisor, where `high` is NaN for a cell that is none.
struct Fractions {
  std::array<double, chunk> high;
  std::array<double, chunk> low;
  std::array<double, chunk> divisor;
};

HWY_INLINE void read_digits(const Mantissas& cells, Index i, Fractions& out,
                            std::uint64_t* points) {
  const auto bytes = [](Words v) { return hn::BitCast(u8, v); };
  const auto one = hn::Set(u64, 1);
  // A byte's place counts from 1 at the end of the cell.
  const auto places = [&](Index k) {
    return bytes(hn::Set(u64, 0x0102030405060708 + 8 * k * every_byte));
  };
  const Words length = hn::LoadU(u64, &cells.length[i]);
  std::array<Words, 4> digits;
  Words point = digits[3] = hn::Zero(u64);
  for (Index k = 0; k < 3; ++k) {
    const auto word =
        hn::IfThenZeroElse(hn::Gt(places(k), bytes(length)),
                           hn::Xor(bytes(hn::LoadU(u64, &cells.words[k][i])), hn::Set(u8, '0')));
    point = hn::Add(
        point, hn::SumsOf8(hn::IfThenElseZero(hn::Eq(word, hn::Set(u8, '.' ^ '0')), places(k))));
    digits[k] = hn::BitCast(u64, word);
  }
  const Words decimals = hn::Sub(hn::Max(point, one), one);

  // The digits before the point move up over it. A second point stays, and is no digit.
  Words kept = hn::And(hn::Sub(point, one), hn::Set(u64, 0xFF));
  kept = hn::Or(kept, hn::ShiftLeft<8>(kept));
  kept = hn::Or(kept, hn::ShiftLeft<16>(kept));
  kept = hn::Or(kept, hn::ShiftLeft<32>(kept));
  Words excess = hn::Zero(u64);
  for (Index k = 0; k < 3; ++k) {
    const Words moved = hn::Or(hn::ShiftLeft<8>(digits[k]), hn::ShiftRight<56>(digits[k + 1]));
    const auto word =
        hn::IfThenElse(hn::Gt(places(k), bytes(kept)), bytes(moved), bytes(digits[k]));
    excess = hn::Or(excess, hn::BitCast(u64, hn::SaturatedSub(word, hn::Set(u8, 9))));
    digits[k] = hn::BitCast(u64, word);
  }

  const Words scale = hn::Sub(decimals, hn::LoadU(u64, &cells.exponent[i]));
  const auto is_number =
      hn::And(hn::And(hn::Eq(excess, hn::Zero(u64)), hn::Lt(scale, hn::Set(u64, max_scale + 1))),
              hn::Gt(hn::ShiftRight<56>(length), hn::Min(point, one)));
  const Vec high = hn::MulAdd(eight_digits(digits[2]), splat(1e8), eight_digits(digits[1]));
  store(hn::IfThenElse(hn::RebindMask(tag, is_number), high, splat(NAN)), &out.high[i]);
  store(eight_digits(digits[0]), &out.low[i]);
  store(power_of_ten(scale), &out.divisor[i]);
  hn::StoreU(point, u64, points);
}

}  // namespace

void read_decimals(std::span<const std::string_view> cells, std::string_view text, Decimals& out) {
  Mantissas mantissas{};
  Fractions fractions{};
  for (Index first = 0; first < std::ssize(cells); first += chunk) {
    const Index count = std::min(chunk, std::ssize(cells) - first);
    for (Index i = 0; i < count; ++i) mantissas.set(i, cells[first + i], text);
    // Short loops let the processor overlap their long chains.
    for (Index i = 0; i < count; i += lanes)
      read_digits(mantissas, i, fractions, &out.points[first + i]);
    for (Index i = 0; i < count; i += lanes) {
      const Vec divisor = load(&fractions.divisor[i]);
      const Vec size = nearest_quotient(load(&fractions.high[i]), load(&fractions.low[i]), divisor);
      store(hn::Or(size, hn::BitCast(tag, hn::LoadU(u64, &mantissas.sign[i]))),
            &out.values[first + i]);
    }
  }
}
#else
// The rounding needs a fused multiply-add.
void read_decimals(std::span<const std::string_view> /*cells*/, std::string_view /*text*/,
                   Decimals& out) {
  std::ranges::fill(out.values, NAN);
}
#endif

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(read_decimals);

void Decimals::read(std::span<const std::string_view> cells, std::string_view text) {
  values.resize(cells.size() + 8);
  points.resize(values.size());
  HWY_DYNAMIC_DISPATCH(read_decimals)(cells, text, *this);
}

}  // namespace pwinfer
#endif
