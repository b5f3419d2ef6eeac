#include "inference/stages.hpp"

#include "core/random.hpp"

namespace pwinfer {
namespace {

// One tile of the combined test, with the observed labels.
constexpr Index first_draws = 127;
constexpr Index usual_draws = 999;

// A stage goes on if its p-value is within this factor of one that could matter.
constexpr double doubt = 2;
// Or if so few draws reach its statistic that it says little of how small the p-value is.
constexpr double few_exceedances = 3;

// The last stage can give a p-value this far under the strictest level, while that is cheap, and
// always the least.
constexpr double wanted_room = 10;
constexpr double least_room = 1.25;
constexpr double cheap_draws = 10'000;

// The bound's share of the last stage's chance of a false finding.
constexpr double bounds_share = 0.05;

}  // namespace

TestResult test_in_stages(const InferenceOptions& options, std::uint64_t seed,
                          const std::function<TestResult(Draws)>& test,
                          const std::function<double()>& bound) {
  if (!options.stages_seed) return test({options.resamples, seed});
  const double alpha = 1 - options.level;
  const double strictest = alpha / static_cast<double>(options.comparisons);
  const double needed =
      std::max(least_room / strictest, std::min(wanted_room / strictest, cheap_draws));
  const Index most = std::clamp<Index>(std::llround(needed) - 1, usual_draws, limits::replications);

  const auto stage = [&](Index draws) {
    return test({draws, Key(*options.stages_seed, "stage").with(draws).bits()});
  };

  TestResult result;
  double ceiling = 1;
  for (const Index draws : {first_draws, usual_draws}) {
    result = stage(draws);
    const double threshold = std::max(doubt * (draws == first_draws ? alpha : doubt * strictest),
                                      few_exceedances / static_cast<double>(draws + 1));
    const bool goes_on = result.p_value <= threshold && !result.is_exhaustive && draws < most;
    result.p_value = std::min(result.p_value, ceiling);
    if (!goes_on) return result;
    ceiling = std::min(ceiling, threshold);
  }
  const double own_share = bound && needed > cheap_draws ? 1 - bounds_share : 1;
  const double floor = 1 / (own_share * static_cast<double>(most + 1));
  if (own_share < 1 && bound() <= bounds_share * floor) {
    result.p_value = result.smallest_p_value = floor;
    return result;
  }
  result = stage(most);
  result.p_value = std::min(result.p_value / own_share, ceiling);
  result.smallest_p_value /= own_share;
  return result;
}

}  // namespace pwinfer
