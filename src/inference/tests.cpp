#include "core/memory.hpp"
#include "core/sampler.hpp"
#include "core/sort.hpp"
#include "inference/observed.hpp"
#include "inference/replications.hpp"
#include "pwinfer/inference.hpp"

namespace pwinfer {
namespace {

// Replicates within rounding of the statistic are ties, and ties belong to the tail.
constexpr double tie_margin = 1e-9;

// `scale` turns a distance into the statistic.
TestResult tested(double value, double scale, Vector replicates) {
  const double statistic = scale * value;
  const Index as_large = (replicates.array() >= statistic * (1 - tie_margin)).count();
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
  const Index large = std::max(observed.sizes.n, observed.sizes.m);
  const Vector pooled = samples.r + samples.s;
  const Sampler sampler = Sampler::without_replacement(pooled, small);
  const Key key(draws.seed, "permutations");
  const Key spare_key = key.with("spare");
  const auto permute = [&](Index first, Index count) -> Matrix {
    Batch part = large_matrix(pooled.size(), count);
    Batch rest = large_matrix(pooled.size(), count);
    for (Index b = 0; b < count; ++b) {
      Stream stream(key, first + b);
      Stream spare(spare_key, first + b);
      sampler.draw(stream, spare, part.col(b));
      rest.col(b) = (pooled - part.col(b)) * (1 / static_cast<double>(large));
      part.col(b) *= 1 / static_cast<double>(small);
    }
    return observed.sizes.n == small ? distance.values(part, rest) : distance.values(rest, part);
  };
  return tested(observed.value, 1, replicate(distance, draws.count, execution, permute));
}

TestResult bootstrap_test(const Distance& distance, const Samples& samples, double exponent,
                          Draws draws, const Execution& execution) {
  const Observed observed(distance, samples);
  return tested(observed.value, null_scale(distance, observed.sizes),
                finite_sample_law(distance, observed.r, observed.s,
                                  resample_sizes(observed.sizes, exponent), {}, draws, execution));
}

TestResult limit_test(const Distance& distance, const Samples& samples, Draws draws,
                      const Execution& execution) {
  const Observed observed(distance, samples);
  const Vector pooled = normalized(samples.r + samples.s);
  return tested(observed.value, null_scale(distance, observed.sizes),
                limit_law(distance, pooled, pooled, observed.sizes, draws, execution));
}

}  // namespace pwinfer
