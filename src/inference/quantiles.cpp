#include "inference/quantiles.hpp"

#include <boost/math/special_functions/erf.hpp>
#include <numbers>

#include "core/require.hpp"
#include "core/sort.hpp"

namespace pwinfer {
namespace {

// So that 1 - 0.95, which rounds to just off 0.05, counts as that.
constexpr double rounding = 1e-9;

double tail_of(double level) { return (1 - level) / 2 * (1 + rounding); }

}  // namespace

bool Tails::exist(Index count, double level) {
  return static_cast<double>(count + 1) * tail_of(level) >= 1;
}

Index Tails::depth(Index count, double level) {
  require(level > 0 && level < 1, "the level must be between 0 and 1, not {}", level);
  require(exist(count, level), "an interval at level {} needs at least {} resamples, not {}", level,
          std::ceil(1 / tail_of(level)) - 1, count);
  return static_cast<Index>(static_cast<double>(count + 1) * tail_of(level));
}

Tails::Tails(Vector replicates, double level) {
  const Index outside = depth(replicates.size(), level);
  sort_values(span_of(replicates));
  low = replicates[outside - 1];
  high = replicates[replicates.size() - outside];
}

double normal_quantile(double level) { return std::numbers::sqrt2 * boost::math::erf_inv(level); }

}  // namespace pwinfer
