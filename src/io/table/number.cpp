#include "io/table/number.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace pwinfer {
namespace {

constexpr std::ptrdiff_t max_digits = 19;  // that fit 64 bits

constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, max_digits> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

unsigned digit(char c) { return static_cast<unsigned char>(c) - unsigned{'0'}; }

// The eight bytes before `end`, with all but the last `count` replaced by '0'.
std::uint64_t last_bytes(const char* end, std::ptrdiff_t count) {
  constexpr std::string_view masks{
      "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"
      "\xFF",
      32};
  constexpr std::uint64_t zeros = 0x3030303030303030;
  std::uint64_t bytes = 0;
  std::uint64_t mask = 0;
  std::memcpy(&bytes, end - 8, 8);
  std::memcpy(&mask, masks.data() + 8 + count, 8);
  return ((bytes ^ zeros) & mask) ^ zeros;
}

// Signs are random, so they must not cost a branch.
double with_sign(double size, bool minus) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | std::uint64_t{minus} << 63U);
}

}  // namespace

double plain_number(std::string_view text) {
  const bool minus = text.starts_with('-');
  const char* end = text.data() + text.size();
  double size = NAN;
  const bool is_whole_text = fast_float::from_chars(text.data() + minus, end, size).ptr == end;
  return is_whole_text && !std::signbit(size) ? with_sign(size, minus) : NAN;
}

// The library rounds the number. Only its scanner is replaced, which loses most of its time to
// guessing whether there are 15, 16 or 17 digits.
double full_number(std::string_view text) {
  static_assert(std::endian::native == std::endian::little);
  if (text.size() < 10) return NAN;
  const bool minus = text[0] == '-';
  const char* begin = text.data() + minus;
  const char* end = text.data() + text.size();
  std::ptrdiff_t exponent = 0;
  if (end[-4] == 'e' && (end[-3] == '+' || end[-3] == '-') &&
      std::max(digit(end[-2]), digit(end[-1])) <= 9) {
    exponent = (',' - end[-3]) * static_cast<int>(10 * digit(end[-2]) + digit(end[-1]));
    end -= 4;
  }
  std::uint64_t whole = 0;
  const char* point = begin;
  for (; point < end && digit(*point) <= 9; ++point) whole = 10 * whole + digit(*point);
  const std::ptrdiff_t decimals = end - point - 1;
  const auto is_fraction =
      static_cast<std::ptrdiff_t>(point == begin + 1) & static_cast<std::ptrdiff_t>(whole == 0);
  if (decimals < 8 || *point != '.' || end - begin - 1 - is_fraction > max_digits) return NAN;

  const std::uint64_t first = last_bytes(point + 9, 8);
  const std::uint64_t middle =
      last_bytes(end - 8 + static_cast<int>(decimals < 16) * 8, decimals - 16);
  const std::uint64_t last = last_bytes(end, decimals - 8);
  using fast_float::is_made_of_eight_digits_fast, fast_float::parse_eight_digits_unrolled;
  if (!is_made_of_eight_digits_fast(first) || !is_made_of_eight_digits_fast(middle) ||
      !is_made_of_eight_digits_fast(last))
    return NAN;
  const std::uint64_t digits = (whole * powers_of_ten[8] + parse_eight_digits_unrolled(first)) *
                                   powers_of_ten[decimals - 8] +
                               parse_eight_digits_unrolled(middle) * powers_of_ten[8] +
                               parse_eight_digits_unrolled(last);
  const auto binary =
      fast_float::compute_float<fast_float::binary_format<double>>(exponent - decimals, digits);
  if (binary.power2 < 0) return NAN;
  double size = 0;
  fast_float::to_float(false, binary, size);
  return with_sign(size, minus);
}

}  // namespace pwinfer
