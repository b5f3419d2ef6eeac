#include "inference/observed.hpp"

#include <boost/math/special_functions/erf.hpp>
#include <numbers>

#include "core/require.hpp"
#include "core/sort.hpp"

namespace pwinfer {

Sizes sizes_of(const Vector& r, const Vector& s) {
  require(has_counts({{}, r, s}),
          "the weights are not whole counts, so the sample sizes are unknown; give --sizes n,m");
  require(std::max(r.sum(), s.sum()) <= static_cast<double>(limits::sample_size),
          "a sample is larger than the limit of {} observations", limits::sample_size);
  return {static_cast<Index>(r.sum()), static_cast<Index>(s.sum())};
}

Observed::Observed(const Distance& distance, const Samples& samples)
    : r(normalized(samples.r)), s(normalized(samples.s)) {
  validate(samples);
  sizes = sizes_of(samples.r, samples.s);
  value = distance.value(r, s);
}

Index Tails::depth(Index count, double level) {
  require(level > 0 && level < 1, "the level must be between 0 and 1, not {}", level);
  const double tail = (1 - level) / 2 * (1 + 1e-9);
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

bool is_mostly_singletons(const Samples& samples) {
  const Eigen::ArrayXd pooled = samples.r + samples.s;
  return 2 * (pooled == 1).count() > (pooled > 0).count();
}

}  // namespace pwinfer
