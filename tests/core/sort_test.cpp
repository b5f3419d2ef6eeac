#include "core/sort.hpp"

#include <numeric>

#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

TEST(Sort, EqualsAStableSortAtEverySize) {
  for_all(300, [](Stream& stream) {
    Vector values(below(220, stream));
    // Ties, and values that differ only in their last bits.
    for (double& value : values) {
      value = static_cast<double>(below(40, stream) - 20) *
              (1 + 0x1p-52 * static_cast<double>(below(3, stream)));
    }
    Order expected(values.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, {}, [&](Index i) { return values[i]; });
    on_every_target([&] {
      Vector ascending(values.size());
      EXPECT_EQ(sort_order(span_of(values), span_of(ascending)), expected);
      EXPECT_EQ(ascending, values(expected));
      EXPECT_EQ(sorted(values), ascending);
    });
  });
}

}  // namespace
}  // namespace pwinfer
