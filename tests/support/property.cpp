#include <gtest/gtest-spi.h>
#include <rapidcheck.h>

#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

bool is_in_property = false;

// RapidCheck takes its seed and its most cases from the environment alone.
const int seeded = setenv("RC_PARAMS", "seed=1 max_success=10000", 0);

}  // namespace

Index below(Index bound, Stream& stream) {
  if (!is_in_property) return stream() % bound;
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<Index>(0, bound));
}

void for_all(int cases, const std::function<void(Stream&)>& property) {
  std::string last_failure;
  const bool holds = rc::check([&] {
    if (last_failure.empty() && cases-- <= 0) return;
    const auto seeds = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
    Stream stream(Key(*rc::gen::noShrink(seeds), "property"), 0);
    testing::TestPartResultArray failures;
    {
      const testing::ScopedFakeTestPartResultReporter quietly(&failures);
      const std::unique_ptr<bool, void (*)(bool*)> inside(&(is_in_property = true),
                                                          [](bool* flag) { *flag = false; });
      property(stream);
    }
    if (failures.size() == 0) return;
    last_failure = testing::PrintToString(failures.GetTestPartResult(0));
    RC_FAIL(last_failure);
  });
  EXPECT_TRUE(holds) << last_failure;
}

}  // namespace pwinfer
