#include "io/table/number.hpp"

#include <fmt/format.h>

#include <bit>

#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

void expect_as_strtod(const std::string& text) {
  char* end = nullptr;
  const double expected = std::strtod(text.c_str(), &end);
  // Without the terminator, a sanitiser sees any read past the end.
  const std::vector<char> bare(text.begin(), text.end());
  const double full = full_number({bare.data(), bare.size()});
  const double value = std::isnan(full) ? plain_number({bare.data(), bare.size()}) : full;
  if (text.empty() || text[0] == '+' || *end != 0) {
    EXPECT_TRUE(std::isnan(value)) << text;
  } else {
    EXPECT_EQ(std::bit_cast<std::uint64_t>(value), std::bit_cast<std::uint64_t>(expected)) << text;
  }
}

TEST(Number, EqualsTheCLibraryOnNumbersAndOnDamagedOnes) {
  for_all(100, [](Stream& stream) {
    for (int i = 0; i < 500; ++i) {
      const double x = stream.normal() * std::pow(10, below(i % 2 == 0 ? 8 : 60, stream) - 4);
      const Index digits = below(23, stream);
      for (std::string text : {fmt::format("{}", x), fmt::format("{:.{}f}", x, digits),
                               fmt::format("{:.{}e}", 1 / x, digits)}) {
        expect_as_strtod(text);
        text[below(std::ssize(text), stream)] = "0.-+e:/,\xB0"[below(9, stream)];
        expect_as_strtod(text);
      }
    }
  });
  EXPECT_EQ(full_number("-0.12345678901234567e-05"), -0.12345678901234567e-05);
  for (const char* text : {"", "-", "--1", "--0", "-0", ".", "1e999", "-1e-999", "0.0000000000",
                           "9007199254740993.0000", "45035996.27370496500", ".12345678901"}) {
    expect_as_strtod(text);
  }
}

}  // namespace
}  // namespace pwinfer
