#include "io/table/plain_line.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/table/plain_line.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t block = 64;
constexpr hn::CappedTag<std::int8_t, block> tag;

// A bit for each byte of a block that passes the test.
template <class Test>
HWY_INLINE std::uint64_t bits_where(const char* bytes, Test test) {
  std::uint64_t all = 0;
  for (std::size_t i = 0; i < block; i += hn::MaxLanes(tag)) {
    std::array<std::uint8_t, 8> bits{};
    const auto vector = hn::LoadU(tag, reinterpret_cast<const std::int8_t*>(bytes + i));
    hn::StoreMaskBits(tag, test(vector), bits.data());
    all |= std::bit_cast<std::uint64_t>(bits) << i;
  }
  return all;
}

}  // namespace

std::size_t split_plain(std::string_view text, char separator,
                        std::vector<std::string_view>& cells) {
  thread_local std::vector<std::size_t> buffer;
  std::vector<std::size_t>& ends = buffer;
  std::size_t count = 0;
  for (std::size_t i = 0; i + block <= text.size(); i += block) {
    const char* bytes = text.data() + i;
    __builtin_prefetch(text.data() + std::min(i + 4096, text.size()));
    std::uint64_t marks =
        bits_where(bytes, [&](auto v) { return hn::Eq(v, hn::Set(tag, separator)); });
    // Bytes beyond ASCII are negative. The first of these ends the last cell.
    const std::uint64_t others =
        ~marks & bits_where(bytes, [](auto v) { return hn::Lt(v, hn::Set(tag, '"' + 1)); });
    marks = (marks | others) & (others ^ (others - 1));
    if (ends.size() < count + block) ends.resize(2 * count + block);
    std::size_t* out = &ends[count];
    count += hwy::PopCount(marks);
    // Writing a few too many is cheaper than a wrong guess at their number.
    do {
      for (int k = 0; k < 4; ++k, marks &= marks - 1) *out++ = i + std::countr_zero(marks);
    } while (marks != 0);
    if (others == 0) continue;

    const std::size_t length = ends[count - 1];
    if (text[length] != '\n' && text[length] != '\r') return 0;
    cells.resize(count);
    for (std::size_t k = 0, start = 0; k < count; start = ends[k++] + 1) {
      cells[k] = {text.data() + start, ends[k] - start};
    }
    return length;
  }
  return 0;
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(split_plain);

std::size_t split_plain_line(std::string_view text, char separator,
                             std::vector<std::string_view>& cells) {
  static_assert(std::endian::native == std::endian::little);
  return HWY_DYNAMIC_DISPATCH(split_plain)(text, separator, cells);
}

}  // namespace pwinfer
#endif
