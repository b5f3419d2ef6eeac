#include <rapidcheck.h>

#include "support/fixtures.hpp"

namespace pwinfer {

void for_all(int cases, const std::function<void(Stream&)>& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = cases;
  parameters.disableShrinking = true;
  const auto holds = [&] {
    const auto seed = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
    SCOPED_TRACE(seed);
    Stream stream(Key(seed, "property"), 0);
    property(stream);
    return !testing::Test::HasFailure();
  };
  const auto result = rc::detail::checkTestable(holds, rc::detail::TestMetadata{}, parameters);
  if (result.is<rc::detail::SuccessResult>()) return;
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  ADD_FAILURE() << report.str();
}

}  // namespace pwinfer
