#include "inference/compare.hpp"

#include "core/instruction_set.hpp"
#include "core/require.hpp"
#include "core/watch.hpp"
#include "data/preparation.hpp"
#include "distance/traits.hpp"
#include "inference/locate.hpp"
#include "inference/methods.hpp"
#include "inference/quantiles.hpp"

namespace pwinfer {
namespace {

// A column could hide a difference in the others if it has such a share of the variance, or this
// many times another's.
constexpr double dominant_share = 0.9;
constexpr double dominant_ratio = 100;

bool units_could_hide_a_difference(const Samples& samples) {
  const Vector deviations = pooled_deviations(samples);
  const auto varies = deviations.array() > 0;
  if (varies.count() < 2) return false;
  const Vector shares = deviations.stableNormalized().cwiseAbs2();
  return shares.maxCoeff() > dominant_share ||
         dominant_ratio * varies.select(shares, 1).minCoeff() < shares.maxCoeff();
}

void refuse_papers_methods(const InferenceOptions& options) {
  require(options.test != TestMethod::bootstrap && options.test != TestMethod::limit,
          "the {} test assumes independent rows of equal weight; leave out --test",
          name_of(options.test));
  require(
      options.interval != IntervalMethod::bootstrap && options.interval != IntervalMethod::limit,
      "the {} interval assumes independent rows of equal weight; leave out --interval",
      name_of(options.interval));
}

// Also gives the samples whose distance is estimated.
Design prepare_design(Units units, const CompareOptions& options, Binned& data) {
  const Preparation& preparation = options.preparation;
  if (units.summary.is_plain()) {
    data = prepare_samples(units.samples, preparation, options.distance.p);
    return Design(with_sizes(data.samples, preparation.sizes));
  }
  const auto design_on = [&](const SampleView& samples, const Preparation& step) {
    Order places;
    data = prepare_samples(samples, step, options.distance.p, &places);
    Samples counts{data.samples.points, 0 * data.samples.r, 0 * data.samples.s};
    for (Row& row : units.rows) {
      row.point = places[row.point];
      (row.group == 0 ? counts.r : counts.s)[row.point] += row.count;
    }
    Design design(std::move(counts), units.rows);
    data.samples.r = design.r;
    data.samples.s = design.s;
    return design;
  };
  // The scale must not depend on the labels, and the bins' error must be that of the weighted rows.
  Design design = design_on(units.samples, {.scale = preparation.scale});
  if (!preparation.bins) return design;
  return design_on(SampleView::on(design.counts.points, design.r, design.s),
                   {.bins = preparation.bins});
}

// The test and the interval of one comparison.
class Inference {
 public:
  Inference(const Design& design, const CompareOptions& options, const Execution& execution)
      : design_(design),
        options_(options.distance),
        wanted_(options.inference),
        may_rescale_(!options.preparation.scale),
        execution_(execution) {}

  void run(Comparison& result) {
    const Samples& counts = design_.counts;
    const Distance& distance = prepared(counts.points, for_resampling(options_));
    const bool is_testable = is_least_at_equality(options_);
    const bool has_test = wanted_.test != TestMethod::none;
    const bool permutes = is_testable && (wanted_.test == TestMethod::permutation ||
                                          wanted_.interval == IntervalMethod::slope);

    Agenda agenda(distance.size());
    Later<TestResult> permutations;
    Later<TestResult> test;
    Later<TestResult> standardized_test;
    Later<Interval> interval;
    if (permutes) permutations = plan_permutations(agenda, distance);
    if (permutes && wanted_.test == TestMethod::permutation) {
      test = permutations;
    } else if (has_test) {
      test = plan(agenda, is_testable ? distance : prepared(counts.points, for_testing(options_)));
    }
    if (has_test && may_rescale_ && units_could_hide_a_difference(counts))
      standardized_test =
          plan(agenda, prepared(standardized(counts).points, for_testing(options_)));
    if (wanted_.interval != IntervalMethod::none) interval = plan(agenda, distance, permutations);
    execution_.step("resampling");
    agenda.run(execution_);
    execution_.step("finishing");

    if (permutations) result.permutations = permutations();
    if (test) {
      result.p_value = (result.test = test())->p_value;
      result.smallest_p_value = result.test->smallest_p_value;
    }
    if (standardized_test) {
      result.standardized_test = standardized_test();
      result.p_value =
          std::min(1.0, 2 * std::min(*result.p_value, result.standardized_test->p_value));
      result.smallest_p_value = std::min(1.0, 2 * result.test->smallest_p_value);
    }
    if (const auto& null = permutations ? result.permutations : result.test; null && is_testable)
      result.noise = null->noise;
    if (interval) set_interval(result, interval(), distance.value(design_.r, design_.s), test);
  }

 private:
  const Distance& prepared(const Matrix& points, const DistanceOptions& options) {
    return *distances_.emplace_back(prepare_distance(points, options));
  }

  Later<TestResult> plan_permutations(Agenda& agenda, const Distance& distance) const {
    return plan_test(agenda, distance, design_, {.resamples = wanted_.resamples}, options_.seed);
  }

  Later<TestResult> plan(Agenda& agenda, const Distance& distance) const {
    return plan_test(agenda, distance, design_, wanted_, options_.seed);
  }

  Later<Interval> plan(Agenda& agenda, const Distance& distance,
                       const Later<TestResult>& permutations) const {
    return plan_interval(agenda, distance, design_, wanted_, options_.seed, permutations,
                         execution_);
  }

  // Moves the interval from the resampled distance's `centre` to the precise value, and allows for
  // that value's own errors.
  void set_interval(Comparison& result, Interval interval, double centre,
                    const Later<TestResult>& test) {
    // Resamples cannot see the bias of transport in several dimensions between points that never
    // repeat.
    result.lower_end_is_sliced = wanted_.interval == IntervalMethod::slope && interval.lower > 0 &&
                                 is_dense(options_) && design_.counts.points.cols() > 1 &&
                                 is_mostly_singletons(design_.counts);
    const double limit = result.lower_end_is_sliced ? lower_end_on_lines(test) : HUGE_VAL;
    const double margin =
        normal_quantile(wanted_.level) * result.estimate.standard_error + result.data.moved;
    const double shift = result.estimate.value - centre;
    interval.lower = std::min(interval.lower, limit);
    if (interval.lower > 0) interval.lower = std::max(interval.lower + shift - margin, 0.0);
    interval.upper = std::max(interval.upper + shift + margin, interval.lower);
    interval.lower = std::min(interval.lower, limit);
    result.interval = std::move(interval);
  }

  double lower_end_on_lines(const Later<TestResult>& test) {
    execution_.step("resampling on lines");
    const Minorant lines = on_lines(options_, design_.counts.points.cols());
    const Distance& distance = prepared(design_.counts.points, lines.options);
    const Interval interval = run_alone(distance, execution_, [&](Agenda& agenda) {
      return plan(agenda, distance,
                  lines.is_tested && test ? test : plan_permutations(agenda, distance));
    });
    const double error = distance.estimate(design_.r, design_.s).standard_error;
    return std::max(interval.lower - normal_quantile(wanted_.level) * error, 0.0) / lines.factor;
  }

  const Design& design_;
  const DistanceOptions& options_;
  const InferenceOptions& wanted_;
  bool may_rescale_;
  const Execution& execution_;
  std::vector<std::unique_ptr<Distance>> distances_;
};

}  // namespace

void validate(const InferenceOptions& options, const DistanceOptions& distance) {
  require(is_least_at_equality(distance) || options.test == TestMethod::permutation ||
              options.test == TestMethod::none,
          "the {} test exists only for lambda = 0; use the permutation test",
          name_of(options.test));
  require(options.resamples >= 1 && options.resamples <= limits::replications,
          "resamples must be from 1 to {}, not {}", limits::replications, options.resamples);
  require(options.level > 0 && options.level < 1, "the level must be between 0 and 1, not {}",
          options.level);
  if (options.resample_exponent) resample_sizes({1, 1}, *options.resample_exponent);
  if (options.interval != IntervalMethod::none) Tails::depth(options.resamples, options.level);
}

Comparison compare(const DataSet& data, const CompareOptions& options, Audience audience,
                   const Execution& execution) {
  const WatchedExecution watched(execution);
  Units units = find_units(data, options.design, options.preparation.sizes.has_value());
  validate(options.distance, units.samples.points.cols());
  validate(options.inference, options.distance);
  if (!units.summary.is_plain()) refuse_papers_methods(options.inference);
  Comparison result{.design = units.summary};
  const Design design = prepare_design(std::move(units), options, result.data);
  const Samples& samples = result.data.samples;
  result.sizes = design.sizes;
  if (result.design.is_plain()) result.design.own_units = {design.sizes.n, design.sizes.m};
  const bool is_read = audience == Audience::person;
  require(!is_read || options.inference.test != TestMethod::limit ||
              !is_mostly_singletons(design.counts),
          "the limit test needs well-filled cells, but most points occur once; use the "
          "permutation test, or --bins");

  // Steps of unknown length come first, so that the time remaining is that of the resampling.
  const Execution untimed = watched.part(0, 0);
  watched.step("measuring the distance");
  result.estimate = distance(samples, options.distance, untimed);
  if (is_read && !is_least_at_equality(options.distance))
    result.blur = blur(samples, options.distance, result.estimate);
  if (is_read) locate(result, options.distance, watched);
  Inference(design, options, watched).run(result);
  result.frame_is_standardized = result.standardized_test && result.estimate.frame.size() == 0 &&
                                 result.standardized_test->p_value < result.test->p_value;
  if (is_read && result.frame_is_standardized) locate(result, options.distance, watched);
  return result;
}

Comparison compare(const DataSet& data, const CompareOptions& options, const Execution& execution) {
  const CommonInstructionSet instruction_set(*execution.ranks);
  return compare(data, options, Audience::person, execution);
}

Comparison compare(const Samples& samples, const CompareOptions& options,
                   const Execution& execution) {
  validate(samples);
  return compare(data_view(samples.points, samples.points, samples.r, samples.s), options,
                 execution);
}

}  // namespace pwinfer
