#include "inference/quantiles.hpp"

#include <boost/math/special_functions/erf.hpp>
#include <numbers>

#include "core/require.hpp"
#include "core/sort.hpp"

namespace pwinfer {

Index Tails::depth(Index count, double level) {
  require(level > 0 && level < 1, "the level must be between 0 and 1, not {}", level);
  // So that 1 - 0.95, which rounds to just off 0.05, counts as that.
  constexpr double rounding = 1e-9;
  const double tail = (1 - level) / 2 * (1 + rounding);
  const auto depth = static_cast<Index>(static_cast<double>(count + 1) * tail);
  require(depth >= 1, "an interval at level {} needs at least {} resamples, not {}", level,
          std::ceil(1 / tail) - 1, count);
  return depth;
}

Tails::Tails(Vector replicates, double level) {
  const Index outside = depth(replicates.size(), level);
  sort_values(span_of(replicates));
  low = replicates[outside - 1];
  high = replicates[replicates.size() - outside];
}

double normal_quantile(double level) { return std::numbers::sqrt2 * boost::math::erf_inv(level); }

}  // namespace pwinfer
