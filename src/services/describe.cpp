#include "services/describe.hpp"

namespace pwinfer {
namespace {

using enum Storage;

Description describe(const DistanceOptions& distance) {
  Description out;
  out.add("distance", name_of(distance.name)).stored(parameter, "name");
  out.add("p", distance.p).stored(parameter);
  out.add("k", distance.k).stored(parameter);
  out.add("lambda", distance.lambda).stored(parameter);
  return out;
}

void add_data(Description& out, const DataSet& data, const Preparation& preparation) {
  out.add("columns", List(data.columns.begin(), data.columns.end())).stored(dataset);
  Description ignored;
  for (const DataSet::Ignored& entry : data.ignored) ignored.add(entry.column, entry.reason);
  out.add("ignored", std::move(ignored));
  Description kinds;
  for (const auto& [column, kind] : data.kinds) kinds.add(column, name_of(kind));
  out.add("kinds", std::move(kinds));
  out.add("scale", name_of(preparation.scale.value_or(Scale::none))).stored(parameter);
  out.add("bins", preparation.bins.value_or(0)).unlisted().stored(parameter);
  out.add("notes", List(data.notes.begin(), data.notes.end()));
  List groups;
  for (const Group& group : data.groups) {
    Description entry;
    entry.add("name", group.name);
    entry.add("rows", group.points->rows());
    entry.add("dropped", group.dropped);
    if (group.weights.size() > 0) entry.add("weight", group.weights.sum()).unlisted();
    if (const auto& sizes = preparation.sizes)
      entry.add("given_size", groups.empty() ? sizes->n : sizes->m).unlisted();
    groups.emplace_back(std::move(entry));
  }
  out.add("groups", std::move(groups));
}

void add_design(Description& out, const DesignSummary& design, const std::string& reason) {
  const auto column = [](const std::string& name) { return name.empty() ? Item() : Item(name); };
  Description fields;
  fields.add("kind", name_of(design.kind));
  fields.add("column", column(design.column));
  fields.add("units", design.units());
  fields.add("reason", column(reason));
  fields.add("units_in_one_group", List{design.own_units[0], design.own_units[1]});
  fields.add("units_in_both_groups", design.crossing_units);
  fields.add("unmatched_rows", design.unmatched_rows);
  fields.add("survey_weights", design.has_survey_weights);
  if (design.kind == DesignKind::series) fields.add("block_length", design.block_length);
  if (design.strata > 0) {
    fields.add("strata", Description{{"column", design.strata_column},
                                     {"used", design.strata},
                                     {"dropped", design.dropped_strata},
                                     {"dropped_rows", design.dropped_rows}});
  }
  out.add("design", std::move(fields));
  out.add("design_kind", name_of(design.kind)).unlisted().stored(parameter, "design");
  out.add("units", design.units()).unlisted().stored(parameter);
}

// One of many comparisons comes without its points and draws.
bool has_points(const Comparison& result) { return result.data.samples.r.size() > 0; }

void add_test(Description& out, const InferenceOptions& options, const Comparison& result) {
  out.add("test", name_of(options.test)).stored(parameter);
  out.add("p_value", result.p_value).stored(summary);
  out.add("smallest_p_value", result.test ? Item(result.test->smallest_p_value) : Item())
      .stored(summary);
  out.add("is_exhaustive", result.test && result.test->is_exhaustive).unlisted();
  out.add("rejects", result.p_value && options.rejects(*result.p_value)).unlisted();
  out.add("can_reject", !result.test || options.rejects(result.test->smallest_p_value)).unlisted();
  if (result.test) {
    out.add("statistic", result.test->statistic).unlisted().stored(summary);
    if (has_points(result))
      out.add("null", result.test->null_distribution).unlisted().stored(dataset);
  }
  if (result.permutations)
    out.add("permutations", result.permutations->null_distribution).unlisted().stored(dataset);
}

void add_interval(Description& out, const InferenceOptions& options, const Comparison& result) {
  const std::optional<Interval>& interval = result.interval;
  out.add("interval_method", name_of(options.interval)).stored(parameter, "interval");
  out.add("interval", interval ? Item(List{interval->lower, interval->upper}) : Item());
  out.add("level", options.level).stored(parameter);
  if (!interval) return;
  out.add("lower", interval->lower).unlisted().stored(summary);
  out.add("upper", interval->upper).unlisted().stored(summary);
  out.add("lower_end_is_sliced", result.lower_end_is_sliced).unlisted();
  if (has_points(result))
    out.add("replicates", Vector(interval->replicates)).unlisted().stored(dataset);
}

Description by_column(const DataSet& data, const Vector& values) {
  Description named;
  for (Index j = 0; j < values.size(); ++j) named.add(data.columns[j], values[j]);
  return named;
}

void add_columns(Description& out, const DataSet& data, const InferenceOptions& options,
                 const Comparison& result) {
  const std::vector<ColumnTest>& tests = result.column_tests;
  if (tests.empty()) return;
  List entries;
  for (const ColumnTest& test : tests) {
    Description entry;
    entry.add("column", test.column);
    entry.add("p_value", test.p_value);
    entry.add("q_value", test.q_value);
    entry.add("distance", test.distance);
    entry.add("interval",
              test.interval ? Item(List(test.interval->begin(), test.interval->end())) : Item());
    entry.add("difference", name_of(test.difference));
    entry.add("larger_in", test.difference == Difference::shape
                               ? Item()
                               : Item(data.groups[test.larger_in].name));
    if (test.difference == Difference::categories) entry.add("level", test.level);
    if (test.verdict) entry.add("verdict", name_of(*test.verdict));
    entry.add("is_significant", options.rejects(test.p_value)).unlisted();
    entries.emplace_back(std::move(entry));
  }
  // A result file has the table column by column, with the intervals of its first rows.
  for (const std::string name : {"column", "p_value", "q_value", "distance", "difference"}) {
    List values;
    for (const Item& entry : entries) values.push_back(entry[name]);
    out.add("column_tests_" + name, std::move(values)).unlisted().stored(dataset);
  }
  for (const int end : {0, 1}) {
    List values;
    for (const ColumnTest& test : tests) {
      if (test.interval) values.emplace_back((*test.interval)[end]);
    }
    if (!values.empty())
      out.add(end == 0 ? "column_tests_lower" : "column_tests_upper", std::move(values))
          .unlisted()
          .stored(dataset);
  }
  out.add("column_tests", std::move(entries));

  const bool rejects = options.rejects(*result.p_value);
  const bool is_joint =
      rejects && !options.rejects(tests[0].p_value) && result.direction.size() > 0;
  out.add("evidence", rejects ? Item(name_of(*result.evidence)) : Item());
  out.add("direction", is_joint ? Item(by_column(data, result.direction)) : Item())
      .stored(is_joint ? dataset : none);
  const auto leading =
      std::ranges::find_if(tests, [](const ColumnTest& test) { return test.coordinate >= 0; });
  const Index j = leading == tests.end() ? 0 : leading->coordinate;
  const Samples& samples = result.data.samples;
  out.add("leading_column", has_points(result) ? data.columns[j] : tests[0].column)
      .unlisted()
      .stored(parameter);
  if (!has_points(result)) return;
  out.add("leading_positions", is_joint ? Vector(standardized(samples).points * result.direction)
                                        : Vector(samples.points.col(j)))
      .unlisted()
      .stored(dataset);
}

void add_location(Description& out, const DataSet& data, Comparison& result) {
  out.add("loadings", by_column(data, result.loadings())).stored(dataset);
  if (result.frame_joins_means) out.add("loadings_join_means", true);
  out.add("fitted_frame", std::move(result.frame)).unlisted().stored(dataset, "frame");
  if (has_points(result))
    out.add("positions", std::move(result.positions)).unlisted().stored(dataset);
}

}  // namespace

Description describe(const DataSet& data, const CompareOptions& options, const Estimate& estimate,
                     double moved) {
  const DistanceOptions& distance = options.distance;
  Description out = describe(distance);
  out.add("value", estimate.value).stored(summary);
  out.add("standard_error", estimate.standard_error).stored(summary);
  out.add("n_projections", estimate.n_projections).stored(parameter);
  out.add("frames_are_given", distance.projections.size() > 0).unlisted();
  out.add("is_exact", estimate.exact).unlisted();
  out.add("seed", distance.seed);
  add_data(out, data, options.preparation);
  if (estimate.frame.size() > 0) {
    out.add("frame", estimate.frame);
    out.add("starts", estimate.starts);
    out.add("agreeing_starts", estimate.agreeing_starts);
    out.add("converged", true);  // a search that does not converge is an error
  }
  if (options.preparation.bins) out.add("moved_by_bins", moved);
  return out;
}

Description describe_groups(const DataSet& data, const CompareOptions& options) {
  Description out = describe(options.distance);
  out.add("seed", options.distance.seed);
  add_data(out, data, options.preparation);
  return out;
}

Description describe_many(const DataSet& data, const CompareOptions& options) {
  const InferenceOptions& inference = options.inference;
  Description out = describe_groups(data, options);
  out.add("test", name_of(inference.test));
  out.add("interval_method", name_of(inference.interval));
  out.add("level", inference.level);
  out.add("resamples", inference.resamples);
  if (inference.margin) out.add("margin", inference.margin);
  return out;
}

Description describe(const DataSet& data, const CompareOptions& options, Comparison result) {
  const InferenceOptions& inference = options.inference;
  Description out = describe(data, options, result.estimate, result.data.moved);
  out.add("n", result.sizes.n).stored(parameter);
  out.add("m", result.sizes.m).stored(parameter);
  add_design(out, result.design, data.design_reason);
  add_test(out, inference, result);
  add_interval(out, inference, result);
  out.add("resamples", inference.resamples).stored(parameter);
  out.add("resample_exponent", inference.resample_exponent).unlisted().stored(parameter);
  out.add("noise", result.noise).stored(summary);
  out.add("group_names", List{data.groups[0].name, data.groups[1].name}).unlisted().stored(dataset);
  add_columns(out, data, inference, result);
  add_location(out, data, result);
  if (result.blur) {
    out.add("self_values", List{result.blur->self_values[0], result.blur->self_values[1]});
    out.add("median_cost", result.blur->median_cost);
  }
  if (result.verdict) {
    out.add("margin", inference.margin).stored(parameter);
    out.add("verdict", name_of(*result.verdict)).stored(summary);
  }
  if (!has_points(result)) return out;
  Samples& samples = result.data.samples;
  out.add("points", std::move(samples.points)).unlisted().stored(dataset);
  out.add("r", normalized(samples.r)).unlisted().stored(dataset);
  out.add("s", normalized(samples.s)).unlisted().stored(dataset);
  return out;
}

}  // namespace pwinfer
