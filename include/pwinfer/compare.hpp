#pragma once

#include "pwinfer/data.hpp"
#include "pwinfer/design.hpp"
#include "pwinfer/inference.hpp"
#include "pwinfer/names.hpp"

namespace pwinfer {

enum class TestMethod { permutation, bootstrap, limit, none };
enum class IntervalMethod { slope, bootstrap, limit, percentile, none };

template <>
inline constexpr auto names<TestMethod> = std::array{"permutation", "bootstrap", "limit", "none"};
template <>
inline constexpr auto names<IntervalMethod> =
    std::array{"slope", "bootstrap", "limit", "percentile", "none"};
template <>
inline constexpr auto names<Scale> = std::array{"none", "sd"};

struct InferenceOptions {
  TestMethod test = TestMethod::permutation;
  IntervalMethod interval = IntervalMethod::slope;
  Index resamples = 999;
  std::optional<double> resample_exponent;  ///< by default 0.5 for the test and 1 for the interval
  double level = 0.95;
};

/// Throws an InputError unless the methods can run with these options and this distance.
void validate(const InferenceOptions& options, const DistanceOptions& distance);

struct CompareOptions {
  Preparation preparation;
  DistanceOptions distance;
  InferenceOptions inference;
  DesignOptions design;
};

struct Comparison {
  Binned data;
  Sizes sizes;
  DesignSummary design;
  Estimate estimate;
  std::optional<double> p_value;           ///< of the test, or twice the smaller of two
  std::optional<double> smallest_p_value;  ///< that this design and these draws could give
  std::optional<TestResult> test;
  std::optional<TestResult> standardized_test;  ///< when the units could hide a difference
  std::optional<TestResult> permutations;       ///< when the test or the interval used them
  std::optional<Interval> interval;  ///< widened by the error of the frames and by the bins
  std::optional<double> noise;       ///< the distance that sampling noise alone gives
  bool lower_end_is_sliced =
      false;                 ///< whether the interval's lower end comes from a distance on lines
  std::optional<Blur> blur;  ///< for lambda > 0

  /// Where the samples differ: the estimate's frame, or else the max-sliced direction.
  Matrix frame;
  /// Whether that is for standardised coordinates, because only they show the difference.
  bool frame_is_standardized = false;
  /// Whether the search for it did not converge, so that it is the direction between the means.
  bool frame_joins_means = false;
  Vector positions;  ///< of the data's points along the frame's first column

  /// Each coordinate's part in the frame: its entry for a direction, and else its row's length.
  [[nodiscard]] Vector loadings() const {
    return frame.cols() == 1 ? Vector(frame) : frame.rowwise().norm();
  }
};

/// Do two samples differ, and by how much? The result is the same on any ranks and threads.
Comparison compare(const DataSet& data, const CompareOptions& options = {},
                   const Execution& execution = {});
Comparison compare(const Samples& samples, const CompareOptions& options = {},
                   const Execution& execution = {});

}  // namespace pwinfer
