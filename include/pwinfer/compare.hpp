#pragma once

#include "pwinfer/data.hpp"
#include "pwinfer/design.hpp"
#include "pwinfer/inference.hpp"
#include "pwinfer/names.hpp"

namespace pwinfer {

enum class TestMethod { permutation, bootstrap, limit, none, combined };
enum class IntervalMethod { slope, bootstrap, limit, percentile, none };

template <>
inline constexpr auto names<TestMethod> =
    std::array{"permutation", "bootstrap", "limit", "none", "combined"};
template <>
inline constexpr auto names<IntervalMethod> =
    std::array{"slope", "bootstrap", "limit", "percentile", "none"};
template <>
inline constexpr auto names<Scale> = std::array{"none", "sd"};

struct InferenceOptions {
  TestMethod test = TestMethod::combined;
  IntervalMethod interval = IntervalMethod::slope;
  Index resamples = 999;
  std::optional<double> resample_exponent;  ///< by default 0.5 for the test and 1 for the interval
  double level = 0.95;
  /// Whether the sliced distance joins the combined test. Any other distance always does.
  bool sliced_joins = false;

  /// Asks whether every column's distance is under this, in the units of `ColumnTest::distance`.
  std::optional<double> margin;
  /// How many comparisons this is one of. A verdict of `beyond` allows for them.
  Index comparisons = 1;
  /// With a seed here, a permutation test draws in stages, as far as a correction for that many
  /// comparisons needs. `resamples` is then for the interval alone.
  std::optional<std::uint64_t> stages_seed;

  /// Whether that p-value is at most 1 - level.
  [[nodiscard]] bool rejects(double p_value) const { return p_value <= (1 - level) * (1 + 1e-9); }
};

/// Throws an InputError unless the methods can run with these options and this distance.
void validate(const InferenceOptions& options, const DistanceOptions& distance);

struct CompareOptions {
  Preparation preparation;
  DistanceOptions distance;
  InferenceOptions inference;
  DesignOptions design;
};

/// Whether all the columns are shown to lie within a margin, or one beyond it.
enum class Verdict { within, undecided, beyond };

template <>
inline constexpr auto names<Verdict> = std::array{"within", "undecided", "beyond"};

enum class Difference { location, spread, shape, categories, missing };

/// What a member of the combined test sees.
enum class Evidence {
  shifts,
  one_column,
  shapes,
  overall_spread,
  direction,
  correlations,
  one_pair,
  local_structure,
  distance,
};

template <>
inline constexpr auto names<Difference> =
    std::array{"location", "spread", "shape", "categories", "missing"};
template <>
inline constexpr auto names<Evidence> =
    std::array{"shifts",       "one column", "shapes",          "overall spread", "direction",
               "correlations", "one pair",   "local structure", "distance"};

struct ColumnTest {
  std::string column;
  Index coordinate =
      0;  ///< its place in the data; -1 where it differs in categories or missing values
  double p_value = 1;  ///< adjusted for all the columns, and never below the whole test's
  double q_value = 1;  ///< the share of false findings to expect among the columns this strong
  Difference difference = Difference::location;
  std::string level;  ///< the category that differs most
  int larger_in = 0;  ///< the group with more of that location, spread, level or missing values
  /// In pooled standard deviations; for categories and missing values, the share of the rows that
  /// would have to change.
  double distance = 0;
  std::optional<std::array<double, 2>> interval;  ///< of that, if significant or for a margin
  std::optional<Verdict> verdict;
};

struct Comparison {
  Binned data;
  Sizes sizes;
  DesignSummary design;
  Estimate estimate;
  std::optional<double> p_value;
  std::optional<TestResult> test;
  std::optional<TestResult> permutations;  ///< when the test or the interval used them
  std::optional<Interval> interval;        ///< widened by the error of the frames and by the bins
  std::optional<double> noise;             ///< the distance that sampling noise alone gives
  bool lower_end_is_sliced = false;  ///< whether the sliced distance gave the interval's lower end
  std::optional<Blur> blur;          ///< for lambda > 0

  /// From the combined test: the columns, strongest first, and the member with the most evidence.
  std::vector<ColumnTest> column_tests;
  std::optional<Verdict> verdict;
  std::optional<Evidence> evidence;
  Vector direction;  ///< in pooled standard deviations, if that member has one

  /// The estimate's frame, or else the max-sliced direction.
  Matrix frame;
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
