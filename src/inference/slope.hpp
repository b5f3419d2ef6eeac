// The default interval. docs/the-interval.md has its formula.
#pragma once

#include "inference/methods.hpp"

namespace pwinfer {

/// The draws of an interval, which serve any points that stand for the design's.
struct SlopeDraws {
  SlopeDraws(const Design& rows, Draws draws, Index blocks_from = points_for_cells)
      : design(rows),
        noise(rows.noise(draws, blocks_from)),
        resamples(rows.resamples(draws, blocks_from)) {}

  const Design& design;
  Moves noise;
  Moves resamples;
};

struct SlopeInterval {
  Interval interval;
  TestResult noise;  ///< the permutations' distances, with lambda = 0
  bool lower_end_is_sliced = false;
};

/// The interval about an estimate, which `gauge` may measure less precisely. `noise` is the
/// permutation test on the same draws, or null. The arguments must outlive the plan.
Later<SlopeInterval> plan_slope_interval(Agenda& agenda, const Gauge& gauge, const Matrix& points,
                                         const DistanceOptions& options, const SlopeDraws& draws,
                                         const Estimate& estimate, double level,
                                         Later<TestResult> noise, const Execution& execution);

/// The same, with nothing else on the agenda.
SlopeInterval slope_interval(const Matrix& points, const DistanceOptions& options,
                             const SlopeDraws& draws, const Estimate& estimate, double level,
                             const Execution& execution);

}  // namespace pwinfer
