#include "inference/compare.hpp"

#include "core/instruction_set.hpp"
#include "core/require.hpp"
#include "core/watch.hpp"
#include "data/preparation.hpp"
#include "distance/traits.hpp"
#include "inference/columns.hpp"
#include "inference/combined/test.hpp"
#include "inference/locate.hpp"
#include "inference/methods.hpp"
#include "inference/quantiles.hpp"
#include "inference/resampling.hpp"

namespace pwinfer {
namespace {

bool distance_joins(const CompareOptions& options) {
  return options.inference.test == TestMethod::combined &&
         (options.inference.sliced_joins || options.distance.name != DistanceName::sliced);
}

void refuse_papers_methods(const InferenceOptions& options) {
  require(options.test != TestMethod::bootstrap && options.test != TestMethod::limit,
          "the {} test assumes independent rows of equal weight; leave out --test, or see "
          "--independent",
          name_of(options.test));
  require(
      options.interval != IntervalMethod::bootstrap && options.interval != IntervalMethod::limit,
      "the {} interval assumes independent rows of equal weight; leave out --interval, or see "
      "--independent",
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

DesignOptions design_for(const DataSet& data, const DesignOptions& given) {
  if (given.independent || given.paired || given.series || !given.cluster.empty()) return given;
  require(data.design_doubt.empty(), "{}", data.design_doubt);
  DesignOptions design = data.shown_design.value_or(given);
  design.strata = given.strata;
  design.survey_weights = given.survey_weights;
  return design;
}

// The design of the rows and columns that only the combined test takes.
std::optional<Design> wider_design(const DataSet& data, const CompareOptions& options,
                                   DesignSummary& summary) {
  if (!data.tested) return {};
  Units units = find_units(*data.tested, design_for(data, options.design),
                           options.preparation.sizes.has_value());
  summary = units.summary;
  Binned unused;
  return prepare_design(std::move(units), options, unused);
}

// `own_test` is the named distance's, on the design of the estimate.
void test_combined(const DataSet& data, const Design& design, std::optional<TestResult> own_test,
                   const CompareOptions& options, Audience audience, const Execution& execution,
                   Comparison& result) {
  const std::optional<Design> wider = wider_design(data, options, result.design);
  const Design& tested = wider ? *wider : design;
  const Draws draws{options.inference.resamples, options.distance.seed};
  if (wider && distance_joins(options)) {
    execution.step("permuting the distance");
    const Matrix& points = tested.counts.points;
    const auto distance = prepare_distance(points(Eigen::seqN(0, points.rows()), data.places),
                                           for_testing(options.distance));
    own_test = run_alone(*distance, execution, [&](Agenda& agenda) {
      return plan_test(agenda, *distance, tested, {TestMethod::permutation, {}, draws.count},
                       draws.seed);
    });
  }
  execution.step("testing");
  CombinedTest found = combined_test(tested, wider ? data.tested->marks : data.marks, draws,
                                     own_test ? &*own_test : nullptr, execution);
  result.test = std::move(found.test);
  if (result.design.is_plain()) result.design.own_units = {tested.sizes.n, tested.sizes.m};
  if (audience != Audience::person) return;
  result.column_tests = measure_columns(found.columns, data, design, tested, options, execution);
  result.evidence = found.evidence;
  // A direction that leans on categories or missing values has no place among the coordinates.
  constexpr double least_part = 0.9;
  if (found.direction.size() > 0 && wider) found.direction = found.direction(data.places).eval();
  if (found.direction.norm() > least_part) result.direction = found.direction.normalized();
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
  Units units =
      find_units(data, design_for(data, options.design), options.preparation.sizes.has_value());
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
  const bool is_combined = options.inference.test == TestMethod::combined;
  const TestMethod own_method = !is_combined                              ? options.inference.test
                                : distance_joins(options) && !data.tested ? TestMethod::permutation
                                                                          : TestMethod::none;
  result.test = resample_distance(design, options, own_method, watched, result);
  if (is_combined) test_combined(data, design, result.test, options, audience, watched, result);
  if (!result.test) return result;
  result.p_value = result.test->p_value;
  if (result.interval && !options.inference.rejects(*result.p_value)) result.interval->lower = 0;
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
