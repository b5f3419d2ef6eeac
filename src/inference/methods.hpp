#pragma once

#include "pwinfer/compare.hpp"

namespace pwinfer {

/// The chosen test and interval, on one set of frames.
struct Inference {
  double value = 0;
  std::optional<TestResult> test;
  std::optional<TestResult> permutations;
  std::optional<Interval> interval;
  std::optional<double> lower_limit;  ///< from a distance on lines, where the lower end needs it
};

/// `seed` gives the draws. The frames come from the distance's own seed.
Inference infer(const Samples& counts, const DistanceOptions& distance,
                const InferenceOptions& options, std::uint64_t seed, const Execution& execution);

}  // namespace pwinfer
