// Tests of r = s and intervals for the distance. `samples` holds whole counts of independent
// observations on the distance's space.
#pragma once

#include "pwinfer/laws.hpp"

namespace pwinfer {

struct TestResult {
  double statistic = 0;
  double p_value = 1;  ///< (1 + the number of replicates at least as large) / (B + 1)
  Vector null_distribution;
  double noise = 0;             ///< the null distribution's median, as a distance
  double smallest_p_value = 1;  ///< that these draws could give
  bool is_exhaustive = false;   ///< whether the replicates are all the other relabellings
};

/// Splits the pooled observations at random, or in every way if there are no more ways than draws.
/// Exact at every sample size. The statistic is W.
TestResult permutation_test(const Distance& distance, const Samples& samples, Draws draws = {},
                            const Execution& execution = {});

/// The paper's rescaled bootstrap with l = n^exponent. The statistic is a^(1/(2p)) W.
TestResult bootstrap_test(const Distance& distance, const Samples& samples, double exponent = 0.5,
                          Draws draws = {}, const Execution& execution = {});

/// The null limit at the pooled distribution, for the same statistic. It needs well-filled cells.
TestResult limit_test(const Distance& distance, const Samples& samples, Draws draws = {},
                      const Execution& execution = {});

struct Interval {
  double lower = 0;
  double upper = 0;   ///< infinite when the data set no bound
  Matrix replicates;  ///< a row for each draw
};

/// The default interval, whose formula is in docs/the-interval.md. Its replicates are the
/// resamples' distances. Pass the same distance's permutation test, if you have it and lambda = 0,
/// to save its draws. Points with no observation count as known support, where mass may have been
/// missed. Unlike `compare`, this resamples every row of large samples.
Interval slope_interval(const Distance& distance, const Samples& samples,
                        const std::optional<TestResult>& permutations, double level = 0.95,
                        Draws draws = {}, const Execution& execution = {});

/// W minus the quantiles of the rescaled bootstrap's replicates over sqrt(a). It undercovers.
Interval bootstrap_interval(const Distance& distance, const Samples& samples, double exponent = 1,
                            double level = 0.95, Draws draws = {}, const Execution& execution = {});

/// The same with draws from the limit law at the empirical distributions. It undercovers.
Interval limit_interval(const Distance& distance, const Samples& samples, double level = 0.95,
                        Draws draws = {}, const Execution& execution = {});

/// The quantiles of the resamples' distances. It undercovers, and serves as a yardstick of width.
Interval percentile_interval(const Distance& distance, const Samples& samples, double level = 0.95,
                             Draws draws = {}, const Execution& execution = {});

}  // namespace pwinfer
