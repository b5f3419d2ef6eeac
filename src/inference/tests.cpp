#include "core/sampler.hpp"
#include "core/sort.hpp"
#include "inference/observed.hpp"
#include "inference/replications.hpp"
#include "pwinfer/inference.hpp"

namespace pwinfer {
namespace {

// `scale` turns a distance into the statistic. Replicates within the distance's accuracy of it are
// ties, and ties belong to the tail.
TestResult tested(const Distance& distance, double value, double scale, Vector replicates) {
  const double statistic = scale * value;
  const Index as_large = (replicates.array() >= statistic * (1 - distance.accuracy())).count();
  const double median = sorted(replicates)[replicates.size() / 2];
  const double p_value =
      static_cast<double>(1 + as_large) / static_cast<double>(replicates.size() + 1);
  return {statistic, p_value, std::move(replicates), median / scale};
}

double null_scale(const Distance& distance, Sizes sizes) {
  return std::pow(sizes.effective(), 0.5 / distance.p());
}

}  // namespace

TestResult permutation_test(const Distance& distance, const Samples& samples, Draws draws,
                            const Execution& execution) {
  const Observed observed(distance, samples);
  const Index small = std::min(observed.sizes.n, observed.sizes.m);
  const Vector pooled = samples.r + samples.s;
  const Sampler sampler = Sampler::without_replacement(pooled, small);
  const Key key(draws.seed, "permutations");
  const Key spare_key = key.with("spare");
  const auto permute = [&](Index first, Index count) -> Matrix {
    const auto draw = [&](Index b, const Eigen::Ref<Vector>& r, const Eigen::Ref<Vector>& s) {
      Stream stream(key, first + b);
      Stream spare(spare_key, first + b);
      Eigen::Ref<Vector> part = observed.sizes.n == small ? r : s;
      Eigen::Ref<Vector> rest = observed.sizes.n == small ? s : r;
      sampler.draw(stream, spare, part);
      rest = pooled - part;
    };
    return distance.resampled_values({count, observed.sizes, draw});
  };
  return tested(distance, observed.value, 1, replicate(distance, draws.count, execution, permute));
}

TestResult bootstrap_test(const Distance& distance, const Samples& samples, double exponent,
                          Draws draws, const Execution& execution) {
  const Observed observed(distance, samples);
  return tested(distance, observed.value, null_scale(distance, observed.sizes),
                finite_sample_law(distance, observed.r, observed.s,
                                  resample_sizes(observed.sizes, exponent), {}, draws, execution));
}

TestResult limit_test(const Distance& distance, const Samples& samples, Draws draws,
                      const Execution& execution) {
  const Observed observed(distance, samples);
  const Vector pooled = normalized(samples.r + samples.s);
  return tested(distance, observed.value, null_scale(distance, observed.sizes),
                limit_law(distance, pooled, pooled, observed.sizes, draws, execution));
}

}  // namespace pwinfer
