#include "inference/compare.hpp"

#include "core/instruction_set.hpp"
#include "core/require.hpp"
#include "core/watch.hpp"
#include "data/preparation.hpp"
#include "distance/in_place.hpp"
#include "distance/traits.hpp"
#include "inference/columns.hpp"
#include "inference/locate.hpp"
#include "inference/quantiles.hpp"
#include "inference/relabelling.hpp"
#include "inference/resampling.hpp"

namespace pwinfer {
namespace {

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

// Also gives the weights whose distance is estimated. Their points are the design's.
Design prepare_design(Units units, const CompareOptions& options, Binned& data) {
  const Preparation& preparation = options.preparation;
  if (units.summary.is_plain()) {
    data = prepare_samples(units.samples, preparation, options.distance.p);
    Samples& samples = data.samples;
    return Design(with_sizes({std::move(samples.points), samples.r, samples.s}, preparation.sizes));
  }
  // The scale must not depend on the labels, so it comes from the unweighted rows.
  Order places;
  Samples counts =
      prepare_samples(units.samples, {.scale = preparation.scale}, options.distance.p, &places)
          .samples;
  for (Row& row : units.rows) row.point = places[row.point];
  Design design(std::move(counts), std::move(units.rows));
  data = {{{}, design.r, design.s}};
  if (!preparation.bins) return design;
  data = prepare_samples(SampleView::on(design.counts.points, design.r, design.s),
                         {.bins = preparation.bins}, options.distance.p, &places);
  return design.moved_to(std::move(data.samples.points), places);
}

// A distance near 0 needs tens of thousands of directions for three digits, which its interval
// makes pointless. With no interval, the combined test only asks whether the groups differ.
DistanceOptions for_estimate(const CompareOptions& options, const Matrix& points) {
  constexpr Index directions_for_two_digits = 128;
  constexpr Index fewest_allowed = 256;
  constexpr Index projected_points = Index{1} << 22;
  DistanceOptions distance = options.distance;
  const InferenceOptions& wanted = options.inference;
  if (wanted.sliced_joins) return distance;
  distance.max_projections = std::min(distance.max_projections,
                                      std::max(projected_points / points.rows(), fewest_allowed));
  if (wanted.test == TestMethod::combined && wanted.interval == IntervalMethod::none &&
      !distance_joins(options) && points.cols() > 2 && distance.n_projections == 0 &&
      distance.projections.size() == 0)
    distance.n_projections = directions_for_two_digits;
  return distance;
}

DesignOptions design_for(const DataSet& data, const DesignOptions& given) {
  if (settles_units(given)) return given;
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

// Sets the result's test, and all that comes from the combined one. `own` and `draws` may be null.
void test_groups(const DataSet& data, const Design& design, const OwnTest* own,
                 const SlopeDraws* draws, const CompareOptions& options, Audience audience,
                 const Execution& execution, Comparison& result) {
  const std::optional<Design> wider = wider_design(data, options, result.design);
  const Design& tested = wider ? *wider : design;
  CombinedTest found = test_by_relabelling(data, tested, own, options, execution);
  result.test = std::move(found.test);
  if (result.design.is_plain()) result.design.own_units = {tested.sizes.n, tested.sizes.m};
  if (audience == Audience::calibration || found.columns.empty()) return;
  result.column_tests =
      measure_columns(found.columns, data, design, tested, draws, options, execution);
  if (options.inference.margin) result.verdict = judge(result.column_tests, options.inference);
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
  require(options.margin.value_or(1) > 0, "--margin must be positive");
  require(!options.margin || options.test == TestMethod::combined,
          "--margin needs the columns of the combined test; leave out --test");
  require(options.comparisons >= 1, "comparisons must be at least 1");
  if (options.resample_exponent) resample_sizes({1, 1}, *options.resample_exponent);
  if (options.interval != IntervalMethod::none || options.margin)
    Tails::depth(options.resamples, options.level);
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
  Design design = prepare_design(std::move(units), options, result.data);
  const Matrix& points = design.counts.points;
  Samples& samples = result.data.samples;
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
  result.estimate = distance(SampleView::on(points, samples.r, samples.s),
                             for_estimate(options, points), untimed);
  if (is_read && !is_least_at_equality(options.distance))
    result.blur = blur({points, samples.r, samples.s}, options.distance, result.estimate);
  const InferenceOptions& wanted = options.inference;
  const bool is_combined = wanted.test == TestMethod::combined;
  if (is_read) locate(result, points, options.distance, !is_combined, watched);

  // The distance's permutations share the interval's lines, unless they take other rows or stages.
  const bool relabels = is_combined || wanted.test == TestMethod::permutation;
  const bool shares_lines =
      relabels && (!is_combined || distance_joins(options)) && !data.tested && !wanted.stages_seed;
  const Draws usual{wanted.resamples, options.distance.seed};
  std::optional<OwnTest> own;
  if (shares_lines) own = {relabellings_for(design, options, usual)};
  std::optional<SlopeDraws> draws;
  const bool has_slope = wanted.interval == IntervalMethod::slope;
  if (has_slope || wanted.margin || (is_combined && wanted.interval != IntervalMethod::none))
    draws.emplace(design, usual);
  result.test = resample_distance(design, options,
                                  shares_lines ? TestMethod::permutation
                                  : relabels   ? TestMethod::none
                                               : wanted.test,
                                  own ? &own->relabellings : nullptr, has_slope ? &*draws : nullptr,
                                  watched, result);
  if (own && result.test) own->result = *result.test;
  if (relabels)
    test_groups(data, design, own ? &*own : nullptr, draws ? &*draws : nullptr, options, audience,
                watched, result);
  samples.points = std::move(design.counts.points);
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
