#include "core/sort.hpp"
#include "inference/law_blocks.hpp"
#include "inference/methods.hpp"

namespace pwinfer {
namespace {

// The paper's choice for a test, where resamples of the full size would be inconsistent.
constexpr double default_exponent = 0.5;

BlockFunction null_blocks(const Distance& distance, const Design& design,
                          const InferenceOptions& options, std::uint64_t seed) {
  if (options.test == TestMethod::bootstrap) {
    const double exponent = options.resample_exponent.value_or(default_exponent);
    return finite_sample_blocks(distance, design.r, design.s,
                                resample_sizes(design.sizes, exponent), {}, seed);
  }
  if (options.test == TestMethod::limit) {
    const Vector pooled = normalized(design.counts.r + design.counts.s);
    return limit_blocks(distance, pooled, pooled, design.sizes, seed);
  }
  return statistic_blocks(distance, design.permutations(seed), 1);
}

TestResult test_alone(const Distance& distance, const Samples& samples,
                      const InferenceOptions& options, std::uint64_t seed,
                      const Execution& execution) {
  const auto design = independent_design(samples);
  return run_alone(distance, execution, [&](Agenda& agenda) {
    return plan_test(agenda, distance, *design, options, seed);
  });
}

}  // namespace

Later<TestResult> plan_test(Agenda& agenda, const Distance& distance, const Design& design,
                            const InferenceOptions& options, std::uint64_t seed) {
  const double scale = options.test == TestMethod::permutation
                           ? 1
                           : std::pow(design.sizes.effective(), 0.5 / distance.p());
  const double statistic = scale * distance.value(design.r, design.s);
  const Matrix& null = agenda.add(options.resamples, null_blocks(distance, design, options, seed));
  return [=, &distance, &null] {
    // Replicates within the distance's accuracy are ties, and ties belong to the tail.
    const Index as_large = (null.array() >= statistic * (1 - distance.accuracy())).count();
    return TestResult{statistic,
                      static_cast<double>(1 + as_large) / static_cast<double>(null.size() + 1),
                      null, sorted(null)[null.size() / 2] / scale};
  };
}

TestResult permutation_test(const Distance& distance, const Samples& samples, Draws draws,
                            const Execution& execution) {
  return test_alone(distance, samples, {.resamples = draws.count}, draws.seed, execution);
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
