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

// The bound's share of the later stages' chance of a false finding.
constexpr double bounds_share = 0.05;

// Ten times as many, unless that is near the last stage's.
Index next_draws(Index draws, Index most) {
  if (draws == first_draws) return usual_draws;
  return 40 * draws < most ? 10 * draws + 9 : most;
}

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

  const double least_of_last = 1 / static_cast<double>(most + 1);

  TestResult result;
  double ceiling = 1;
  double own_share = 1;
  for (Index draws = first_draws;; draws = next_draws(draws, most)) {
    result = test({draws, Key(*options.stages_seed, "stage").with(draws).bits()});
    const double threshold = std::max(doubt * (draws == first_draws ? alpha : doubt * strictest),
                                      few_exceedances / static_cast<double>(draws + 1) / own_share);
    const double p_value = result.p_value / own_share;
    result.p_value = std::min(p_value, ceiling);
    const double least = result.is_exhaustive ? result.smallest_p_value : least_of_last;
    result.smallest_p_value = std::min(least / own_share, result.p_value);
    if (p_value > threshold || result.is_exhaustive || draws >= most) return result;
    ceiling = std::min(ceiling, threshold);
    if (draws != usual_draws || !bound || needed <= cheap_draws) continue;
    own_share = 1 - bounds_share;
    const double floor = least_of_last / own_share;
    if (bound() > bounds_share * floor) continue;
    result.p_value = result.smallest_p_value = floor;
    return result;
  }
}

}  // namespace pwinfer
