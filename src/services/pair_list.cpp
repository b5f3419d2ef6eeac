#include "services/pair_list.hpp"

#include "core/memory.hpp"
#include "core/random.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "inference/compare.hpp"
#include "services/describe.hpp"

namespace pwinfer {
namespace {

// With more rows than this, the threads share one comparison, and so its memory.
constexpr Index rows_for_one_thread = 1 << 14;

Key with_rows(Key key, const DataSet& data) {
  for (const std::string& name : data.columns) key = key.with(name);
  for (const Mark& mark : data.marks) key = key.with(mark.level);
  for (const Group& group : data.groups) {
    key = key.with(group.name).with(Matrix(group.weights)).with(group.dropped);
    for (const auto& column : group.points->colwise()) key = key.with(Matrix(column));
    for (const Index position : group.positions) key = key.with(position);
    for (const Column& column : group.labels.columns) {
      key = key.with(column.name);
      for (Index row = 0; row < group.labels.rows(); ++row)
        key = column.word(row) != nullptr ? key.with(*column.word(row))
                                          : key.with(column.numbers[row]);
    }
  }
  return data.tested ? with_rows(key, *data.tested) : key;
}

Key with_design(Key key, const DesignOptions& design) {
  return key.with(fmt::format(
      "{} {} {} {} {} {} {} {} {}", design.paired.has_value(), design.paired.value_or(""),
      design.cluster, design.strata, design.series.has_value(), design.series.value_or(""),
      design.block_length.value_or(0), design.survey_weights, design.independent));
}

Key with_options(Key key, const Request& request) {
  const auto& [preparation, distance, inference, design] = request.options;
  const Sizes sizes = preparation.sizes.value_or(Sizes{});
  return with_design(key, design)
      .with(request.reference)
      .with(distance.projections)
      .with(Matrix(distance.projection_weights))
      .with(fmt::format("{} {} {} {} {} {} {} {} {} {}", sizes.n, sizes.m,
                        preparation.scale == Scale::sd, preparation.bins.value_or(0),
                        name_of(distance.name), distance.p, distance.k, distance.lambda,
                        distance.n_projections, distance.seed))
      .with(fmt::format("{} {} {} {} {} {} {} {}", name_of(inference.test),
                        name_of(inference.interval), inference.resamples, request.draws_in_stages,
                        inference.resample_exponent.value_or(0), inference.level,
                        inference.sliced_joins, inference.margin.value_or(0)));
}

void require_rows(const DataSet& data) {
  for (const Group& group : data.groups) {
    const Index rows = group.points->rows();
    require(rows > 1 || group.weights.sum() > 1, "too few rows: {} has {}{}", printable(group.name),
            rows, group.dropped > 0 ? " without a missing value" : "");
  }
}

}  // namespace

std::optional<std::size_t> reference_of(const DataSet& data, const Request& request) {
  if (request.reference.empty()) return {};
  auto found = std::ranges::find(data.groups, composed(request.reference), &Group::name);
  if (found == data.groups.end())
    found = std::ranges::find(data.groups, folded(request.reference),
                              [](const Group& group) { return folded(group.name); });
  if (found != data.groups.end()) return found - data.groups.begin();
  std::vector<std::string> names;
  for (const Group& group : data.groups) names.push_back(printable(group.name));
  refuse("--reference '{}' is none of the groups: {}", printable(request.reference), listed(names));
}

PairList::PairList(const DataSet& whole, const Request& asked)
    : data(whole), request(asked), subsets(whole.subsets) {
  if (subsets.empty()) subsets.push_back({"", {std::shared_ptr<void>(), &whole}});
  const std::optional<std::size_t> given = reference_of(data, request);
  for (std::size_t i = 0; i < subsets.size(); ++i) {
    if (!subsets[i].data) continue;
    const std::vector<Group>& groups = subsets[i].data->groups;
    const auto reference =
        given ? std::ranges::find(groups, data.groups[*given].name, &Group::name) : groups.begin();
    if (reference == groups.end()) {
      subsets[i] = {subsets[i].label, nullptr, printable(request.reference) + " has no rows"};
      continue;
    }
    for (auto a = static_cast<std::size_t>(reference - groups.begin()); a < groups.size(); ++a) {
      for (std::size_t b = given ? 0 : a; b < groups.size(); ++b) {
        if (a != b) pairs.push_back({i, {a, b}});
      }
      require(std::ssize(pairs) <= limits::comparisons,
              "{} has {} groups, which make more than the limit of {} comparisons; see --groups "
              "and --reference",
              data.grouping, data.groups.size(), limits::comparisons);
      if (given) break;
    }
  }
  if (pairs.empty()) refuse_all(subsets[0].label, subsets[0].reason);
}

void PairList::refuse_all(const std::string& label, const std::string& reason) const {
  if (data.subsets.empty()) refuse("{}", reason);
  refuse("no value of {} can be compared; with '{}', {}", printable(data.subset_column),
         printable(label), reason);
}

Outcome PairList::compare(const Pair& pair) const {
  const DataSet both = data_of(pair);
  CompareOptions options = request.options;
  options.inference.comparisons = std::ssize(pairs);
  if (request.draws_in_stages) {
    options.inference.stages_seed = Key(options.distance.seed, subsets[pair.subset].label)
                                        .with(both.groups[0].name)
                                        .with(both.groups[1].name)
                                        .bits();
  }
  try {
    require_rows(both);
    Outcome outcome{naming_columns(
        both, [&] { return pwinfer::compare(both, options, Audience::person, {}); })};
    if (outcome.result.test) outcome.draws = outcome.result.test->null_distribution.size();
    return outcome;
  } catch (const OutOfRoom&) {
    throw;
  } catch (const InputError& error) {
    return {.reason = error.what()};
  } catch (const SolverError& error) {
    return {.reason = error.what()};
  }
}

Task PairList::task() const {
  Key key = with_options(Key(0, "comparisons"), request);
  key = with_design(key, data.shown_design.value_or(DesignOptions()));
  Index size = 0;
  Index largest = 0;
  for (const Subset& subset : subsets) {
    if (!subset.data) continue;
    if (!request.run.output.empty()) key = with_rows(key.with(subset.label), *subset.data);
    size = std::max(size, packed_size(*subset.data, request.options));
    for (const Group& group : subset.data->groups)
      largest = std::max(largest, group.points->rows());
  }
  const auto compute = [this, size](Index first, Index /*one*/) -> Matrix {
    return pack(compare(pairs[first]), size).transpose();
  };
  return {.identity = key.bits(),
          .blocks = {std::ssize(pairs), 1, size, largest <= rows_for_one_thread},
          .name = "the comparisons",
          .start = [compute] { return compute; }};
}

}  // namespace pwinfer
