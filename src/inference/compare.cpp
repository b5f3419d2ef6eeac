#include "inference/compare.hpp"

#include "core/instruction_set.hpp"
#include "core/require.hpp"
#include "core/watch.hpp"
#include "data/preparation.hpp"
#include "distance/columns.hpp"
#include "distance/traits.hpp"
#include "inference/combined/test.hpp"
#include "inference/locate.hpp"
#include "inference/methods.hpp"
#include "inference/quantiles.hpp"

namespace pwinfer {
namespace {

bool distance_joins(const CompareOptions& options) {
  return options.inference.test == TestMethod::combined &&
         (options.inference.sliced_joins || options.distance.name != DistanceName::sliced);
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
  // The scale must not depend on the labels, so it comes from the unweighted rows.
  Order places;
  Samples counts =
      prepare_samples(units.samples, {.scale = preparation.scale}, options.distance.p, &places)
          .samples;
  for (Row& row : units.rows) row.point = places[row.point];
  Design design(std::move(counts), std::move(units.rows));
  data = {{design.counts.points, design.r, design.s}};
  if (!preparation.bins) return design;
  data = prepare_samples(SampleView::of(data.samples), {.bins = preparation.bins},
                         options.distance.p, &places);
  return design.moved_to(data.samples.points, places);
}

// With no interval, the combined test only asks whether the groups differ. The thousands of
// directions that a distance near 0 needs for three digits would then take most of the time.
DistanceOptions for_estimate(const CompareOptions& options, Index dimension) {
  constexpr Index directions_for_two_digits = 128;
  DistanceOptions distance = options.distance;
  const InferenceOptions& wanted = options.inference;
  if (wanted.test == TestMethod::combined && wanted.interval == IntervalMethod::none &&
      !distance_joins(options) && dimension > 2 && distance.n_projections == 0 &&
      distance.projections.size() == 0)
    distance.n_projections = directions_for_two_digits;
  return distance;
}

// The test and the interval of one comparison.
class Inference {
 public:
  Inference(const Design& design, const CompareOptions& options, const Execution& execution)
      : design_(design),
        options_(options.distance),
        wanted_(options.inference),
        joins_(distance_joins(options)),
        execution_(execution),
        agenda_(design.r.size()) {}

  void run(Comparison& result) {
    const bool is_combined = wanted_.test == TestMethod::combined;
    const Later<TestResult> own_test = resample(result, !is_combined ? wanted_.test
                                                        : joins_     ? TestMethod::permutation
                                                                     : TestMethod::none);
    if (own_test) result.test = own_test();
    if (is_combined) {
      execution_.step("testing");
      CombinedTest found = combined_test(design_, {wanted_.resamples, options_.seed},
                                         joins_ ? &*result.test : nullptr, execution_);
      result.test = std::move(found.test);
      result.column_tests = std::move(found.columns);
      result.evidence = found.evidence;
      result.direction = std::move(found.direction);
    }
    if (!result.test) return;
    result.p_value = result.test->p_value;
    if (result.interval && !wanted_.rejects(*result.p_value)) result.interval->lower = 0;
  }

 private:
  // All that takes the distance's own draws. Returns its test by that method.
  Later<TestResult> resample(Comparison& result, TestMethod method) {
    if (method == TestMethod::none && wanted_.interval == IntervalMethod::none) return {};
    const Matrix& points = design_.counts.points;
    const Distance& distance = prepared(points, for_resampling(options_));
    const bool is_testable = is_least_at_equality(options_);
    const bool permutes = is_testable && (method == TestMethod::permutation ||
                                          wanted_.interval == IntervalMethod::slope);

    Later<TestResult> permutations;
    Later<TestResult> test;
    Later<Interval> interval;
    if (permutes) permutations = plan(agenda_, distance, TestMethod::permutation);
    if (permutes && method == TestMethod::permutation) {
      test = permutations;
    } else if (method != TestMethod::none) {
      test =
          plan(agenda_, is_testable ? distance : prepared(points, for_testing(options_)), method);
    }
    if (wanted_.interval != IntervalMethod::none) interval = plan(agenda_, distance, permutations);
    execution_.step("resampling");
    agenda_.run(execution_);
    execution_.step("finishing");

    if (permutations) result.permutations = permutations();
    if (const auto& null = permutations ? permutations : test; null && is_testable)
      result.noise = null().noise;
    if (interval) set_interval(result, interval(), distance.value(design_.r, design_.s), test);
    return test;
  }

  const Distance& prepared(const Matrix& points, const DistanceOptions& options) {
    return *distances_.emplace_back(prepare_distance(points, options));
  }

  Later<TestResult> plan(Agenda& agenda, const Distance& distance, TestMethod method) const {
    InferenceOptions options = wanted_;
    options.test = method;
    return plan_test(agenda, distance, design_, options, options_.seed);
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
                  lines.is_tested && test ? test : plan(agenda, distance, TestMethod::permutation));
    });
    const double error = distance.estimate(design_.r, design_.s).standard_error;
    return std::max(interval.lower - normal_quantile(wanted_.level) * error, 0.0) / lines.factor;
  }

  const Design& design_;
  const DistanceOptions& options_;
  const InferenceOptions& wanted_;
  bool joins_;
  const Execution& execution_;
  std::vector<std::unique_ptr<Distance>> distances_;
  Agenda agenda_;
};

// A significant column gets the interval that it would get alone.
void measure_columns(const Design& design, const CompareOptions& options,
                     const Execution& execution, std::vector<ColumnTest>& tests) {
  const Matrix& points = design.counts.points;
  const Vector deviations = pooled_deviations(design.counts);
  const Vector distances = column_distances(points, design.r, design.s, options.distance.p);
  CompareOptions alone{.distance = {.p = options.distance.p, .seed = options.distance.seed},
                       .inference = options.inference};
  alone.inference.test = TestMethod::none;
  const auto is_wanted = [&](const ColumnTest& test) {
    return options.inference.interval != IntervalMethod::none &&
           options.inference.rejects(test.p_value);
  };
  const auto wanted = static_cast<double>(std::ranges::count_if(tests, is_wanted));
  if (wanted > 0) execution.step("measuring the columns");
  double done = 0;
  for (ColumnTest& test : tests) {
    const double deviation = deviations[test.column];
    if (deviation == 0) continue;
    test.distance = distances[test.column] / deviation;
    if (!is_wanted(test)) continue;
    Order places;
    const Matrix column = points.col(test.column);
    const SampleView values = SampleView::on(column, design.r, design.s).merged(&places);
    const Design own = design.moved_to(values.points.matrix(), places);
    Comparison result{.estimate = {.value = distances[test.column]}};
    Inference(own, alone, {execution.ranks}).run(result);
    test.interval = {result.interval->lower / deviation, result.interval->upper / deviation};
    execution.progress(++done / wanted);
  }
}

}  // namespace

void validate(const InferenceOptions& options, const DistanceOptions& distance) {
  require(is_least_at_equality(distance) ||
              (options.test != TestMethod::bootstrap && options.test != TestMethod::limit),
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
  result.estimate = distance(samples, for_estimate(options, samples.points.cols()), untimed);
  if (is_read && !is_least_at_equality(options.distance))
    result.blur = blur(samples, options.distance, result.estimate);
  if (is_read)
    locate(result, options.distance, options.inference.test != TestMethod::combined, watched);
  Inference(design, options, watched).run(result);
  if (is_read && !result.column_tests.empty())
    measure_columns(design, options, watched, result.column_tests);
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
