#include "core/sort.hpp"
#include "inference/law_blocks.hpp"
#include "inference/methods.hpp"
#include "inference/quantiles.hpp"

namespace pwinfer {
namespace {

// The paper's choice for a test, where resamples of the full size would be inconsistent.
constexpr double default_exponent = 0.5;

// The paper's tests, whose statistic is a^(1/(2p)) W.
BlockFunction null_blocks(const Distance& distance, const Design& design,
                          const InferenceOptions& options, std::uint64_t seed) {
  if (options.test == TestMethod::bootstrap) {
    const double exponent = options.resample_exponent.value_or(default_exponent);
    return finite_sample_blocks(distance, design.r, design.s,
                                resample_sizes(design.sizes, exponent), {}, seed);
  }
  const Vector pooled = normalized(design.counts.r + design.counts.s);
  return limit_blocks(distance, pooled, pooled, design.sizes, seed);
}

// Completes a test that has its statistic, which is `scale` times the distance.
Later<TestResult> against(const Matrix& null, TestResult test, double scale, double accuracy) {
  return [=, &null, test = std::move(test)] {
    TestResult result = test;
    // Replicates within the distance's accuracy are ties, and ties belong to the tail.
    result.p_value = p_value_among(null, test.statistic * (1 - accuracy));
    result.null_distribution = null;
    result.noise = sorted(null)[null.size() / 2] / scale;
    return result;
  };
}

TestResult test_alone(const Distance& distance, const Samples& samples,
                      const InferenceOptions& options, std::uint64_t seed,
                      const Execution& execution) {
  const Design design(samples);
  return run_alone(distance.size(), execution, [&](Agenda& agenda) {
    return plan_papers_test(agenda, distance, design, options, seed);
  });
}

}  // namespace

Later<TestResult> plan_permutations(Agenda& agenda, const Gauge& gauge, const Moves& relabellings,
                                    Sizes sizes) {
  return against(gauge.plan(agenda, relabellings, sizes),
                 {.statistic = gauge.observed(relabellings),
                  .smallest_p_value = relabellings.smallest_p_value,
                  .is_exhaustive = relabellings.are_all},
                 1, gauge.accuracy(relabellings));
}

Later<TestResult> plan_papers_test(Agenda& agenda, const Distance& distance, const Design& design,
                                   const InferenceOptions& options, std::uint64_t seed) {
  const double scale = std::pow(design.sizes.effective(), 0.5 / distance.p());
  return against(agenda.add(options.resamples, null_blocks(distance, design, options, seed)),
                 {.statistic = scale * distance.value(design.r, design.s),
                  .smallest_p_value = 1 / static_cast<double>(options.resamples + 1)},
                 scale, distance.accuracy());
}

TestResult permutation_test(const Distance& distance, const Samples& samples, Draws draws,
                            const Execution& execution) {
  const Design design(samples);
  const Moves relabellings = design.permutations(draws);
  const Gauge gauge(distance);
  return run_alone(distance.size(), execution, [&](Agenda& agenda) {
    return plan_permutations(agenda, gauge, relabellings, design.sizes);
  });
}

TestResult bootstrap_test(const Distance& distance, const Samples& samples, double exponent,
                          Draws draws, const Execution& execution) {
  return test_alone(distance, samples, {TestMethod::bootstrap, {}, draws.count, exponent},
                    draws.seed, execution);
}

TestResult limit_test(const Distance& distance, const Samples& samples, Draws draws,
                      const Execution& execution) {
  return test_alone(distance, samples, {TestMethod::limit, {}, draws.count}, draws.seed, execution);
}

}  // namespace pwinfer
