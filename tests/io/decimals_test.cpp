#include "io/table/decimals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include <hwy/targets.h>

#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

// Returns how many cells were read on the best instruction set.
Index check_against_strtod(const std::vector<std::string>& texts) {
  const std::string all = fmt::format("{:24}{}", "", fmt::join(texts, ""));
  std::vector<std::string_view> cells;
  for (std::string_view rest = std::string_view(all).substr(24); const std::string& text : texts) {
    cells.push_back(rest.substr(0, text.size()));
    rest.remove_prefix(text.size());
  }
  Index most = 0;
  on_every_target([&] {
    Decimals decimals;
    decimals.read(cells, all);
    Index read = 0;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      if (std::isnan(decimals.values[i])) continue;
      ++read;
      char* end = nullptr;
      const double expected = std::strtod(texts[i].c_str(), &end);
      ASSERT_TRUE(!texts[i].empty() && *end == 0) << texts[i];
      ASSERT_EQ(std::bit_cast<Index>(decimals.values[i]), std::bit_cast<Index>(expected))
          << texts[i];
      ASSERT_EQ(decimals.points[i] != 0, texts[i].find('.') != std::string::npos) << texts[i];
    }
    most = std::max(most, read);
  });
  return most;
}

TEST(Decimals, EqualTheCLibraryOnNumbersAndOnDamagedOnes) {
  for_all(100, [](Stream& stream) {
    std::vector<std::string> texts;
    for (int i = 0; i < 300; ++i) {
      const double x = stream.normal() * std::pow(10, below(i % 2 == 0 ? 8 : 30, stream) - 4);
      const Index digits = below(23, stream);
      // The last is next to halfway between two doubles.
      const long double halfway = (static_cast<long double>(x) + std::nextafter(x, 0)) / 2;
      for (std::string text :
           {fmt::format("{}", x), fmt::format("{:.{}f}", x, digits),
            fmt::format("{:.{}e}", 1 / x, digits), fmt::format("{:.21g}", halfway)}) {
        texts.push_back(text);
        text[below(std::ssize(text), stream)] = "0.-+e:/,\xB0"[below(9, stream)];
        texts.push_back(text);
      }
    }
    check_against_strtod(texts);
  });
  check_against_strtod({"", "-", "--1", ".", "-.", "e+01", "-e+01", ".e+01", "1..", "..1", "1.2.3",
                        "9007199254740993", "9007199254740993.000001", "99999999999999999999999"});
}

TEST(Decimals, ReadTheUsualForms) {
  if ((hwy::SupportedTargets() & (HWY_AVX2 | HWY_NEON)) == 0) GTEST_SKIP();
  EXPECT_EQ(check_against_strtod({"7", "-0", "12.", ".5", "-0.0012345678901234567", "1e-05",
                                  "-1.234567890123456789e+02"}),
            7);
}

}  // namespace
}  // namespace pwinfer
