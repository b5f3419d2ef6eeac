#include "data/units.hpp"

#include <cmath>
#include <utility>

#include "core/require.hpp"
#include "core/text.hpp"
#include "data/data_set.hpp"
#include "data/labels.hpp"
#include "data/series.hpp"
#include "data/thinning.hpp"

namespace pwinfer {
namespace {

std::vector<Row> rows_of(const DataSet& data) {
  std::vector<Row> rows;
  for (const std::uint32_t group : {0, 1}) {
    const Vector& counts = data.groups[group].weights;
    for (Index i = 0; i < data.groups[group].points->rows(); ++i) {
      rows.push_back({.point = static_cast<std::uint32_t>(rows.size()),
                      .group = group,
                      .count = counts.size() > 0 ? counts[i] : 1});
    }
  }
  return rows;
}

// Two lists of masses, mostly on the same points and each naming a point once, are no survey's
// rows.
bool are_histograms(const SampleView& samples, const DataSet& data) {
  const Index n = data.groups[0].points->rows();
  const Index m = data.groups[1].points->rows();
  if (samples.points.rows() < n + m) return true;
  const SampleView listed =
      SampleView::of(*data.groups[0].points, *data.groups[1].points, {}, {}).merged();
  return std::max(listed.r.maxCoeff(), listed.s.maxCoeff()) == 1 &&
         2 * (n + m - listed.r.size()) > std::min(n, m);
}

void set_survey_weights(const DataSet& data, const std::string& name, std::vector<Row>& rows) {
  auto row = rows.begin();
  for (const Group& group : data.groups) {
    const Column& column = label_column(group, name);
    for (Index i = 0; i < group.labels.rows(); ++i, ++row) {
      row->weight = group.labels.number(column, i);
      if (row->weight >= 0) continue;
      refuse("{}: the survey weight in column {} is {}", line_of(data, row->point),
             printable(column.name), std::isnan(row->weight) ? "missing" : "negative");
    }
  }
}

// An empty line may have stood for a missing value, and then it shifts all later partners.
void require_same_gaps(const DataSet& data) {
  const auto gaps = [](const Group& group) {
    std::vector<Index> before;
    const std::vector<Index>& lines = group.labels.lines;
    for (Index i = 1; i < std::ssize(lines); ++i) {
      if (lines[i] - lines[i - 1] > group.place_of(i) - group.place_of(i - 1))
        before.push_back(group.place_of(i));
    }
    return before;
  };
  const std::vector<Index> first = gaps(data.groups[0]);
  const std::vector<Index> second = gaps(data.groups[1]);
  if (data.groups[0].labels.name == data.groups[1].labels.name || first.empty() || second.empty() ||
      first == second)
    return;
  refuse(
      "{} and {} have empty lines in different places, so their rows may not be in step; write "
      "NA for a missing value, or give --paired a column",
      data.groups[0].labels.name, data.groups[1].labels.name);
}

void pair_by_order(const DataSet& data, std::vector<Row>& rows) {
  const auto length = [](const Group& group) { return group.points->rows() + group.dropped; };
  require(length(data.groups[0]) == length(data.groups[1]),
          "--paired matches rows by their order, but {} has {} and {} has {}",
          printable(data.groups[0].name), counted(length(data.groups[0]), "row"),
          printable(data.groups[1].name), length(data.groups[1]));
  require_same_gaps(data);
  auto row = rows.begin();
  for (const Group& group : data.groups) {
    for (Index i = 0; i < group.points->rows(); ++i) (row++)->unit = group.place_of(i);
  }
}

void require_pairs(const DataSet& data, const std::optional<Labels>& labels,
                   const std::vector<Row>& rows) {
  const auto counts = unit_counts(rows);
  for (const Row& row : rows) {
    if (row.count > 1) {
      refuse(
          "{}: a pair has one observation in each group, but this row counts {} times; use "
          "--cluster",
          line_of(data, row.point), row.count);
    }
  }
  for (const Row& row : rows) {
    if (const double count = counts[row.unit][row.group]; count > 1) {
      refuse("{}: {} has {} rows in {}, but a pair has one in each group; use --cluster",
             line_of(data, row.point), labels->named(row.unit), count,
             printable(data.groups[row.group].name));
    }
  }
}

// Also drops and counts the strata that have one group.
void set_strata(const DataSet& data, const std::string& name, const std::optional<Labels>& labels,
                Units& units) {
  const Labels strata(data, name);
  std::vector<unsigned> groups_in(strata.values.size());
  std::vector<const Row*> first_of(unit_counts(units.rows).size());
  for (Row& row : units.rows) {
    row.stratum = strata.codes[row.point];
    groups_in[row.stratum] |= 1U << row.group;
    if (row.unit == Row::alone) continue;
    const Row*& first = first_of[row.unit];
    if (first == nullptr) first = &row;
    if (first->stratum == row.stratum) continue;
    refuse("{}: {} lies in both {} and {}, but a unit belongs to one stratum",
           line_of(data, row.point), labels ? labels->named(row.unit) : "this row's pair",
           strata.named(first->stratum), strata.named(row.stratum));
  }
  constexpr unsigned both = 3;
  DesignSummary& summary = units.summary;
  summary.strata_column = strata.column;
  summary.strata = std::ranges::count(groups_in, both);
  summary.dropped_strata =
      std::ssize(groups_in) - summary.strata - std::ranges::count(groups_in, 0);
  require(summary.strata > 0,
          "no value of column {} has rows of both groups, so --strata leaves "
          "nothing to compare; if its values are units, use --cluster",
          printable(strata.column));
  summary.dropped_rows = static_cast<Index>(
      std::erase_if(units.rows, [&](const Row& row) { return groups_in[row.stratum] != both; }));
  if (summary.kind != DesignKind::independent) return;
  summary.kind = DesignKind::strata;
  summary.column = strata.column;
}

void count_units(const DataSet& data, const std::optional<Labels>& labels, Units& units) {
  DesignSummary& summary = units.summary;
  for (const Row& row : units.rows) {
    if (row.unit == Row::alone) summary.own_units[row.group] += static_cast<Index>(row.count);
  }
  const UnitCounts counts = unit_counts(units.rows);
  for (const auto& [first, second] : exchangeable_counts(counts))
    summary.unmatched_rows -= static_cast<Index>(first + second);
  for (const auto& [first, second] : counts) {
    summary.unmatched_rows += static_cast<Index>(first + second);
    if (first + second > 0)
      ++(first * second > 0 ? summary.crossing_units : summary.own_units[first > 0 ? 0 : 1]);
  }
  for (const std::uint32_t group : {0, 1}) {
    const std::string name = printable(data.groups[group].name);
    const auto row = std::ranges::find(units.rows, group, &Row::group);
    require(row != units.rows.end(), "the survey weights of {} are all zero", name);
    if (summary.kind == DesignKind::cluster &&
        summary.own_units[group] + summary.crossing_units == 1) {
      refuse("{} has one cluster, {}, so the group cannot be told from that cluster", name,
             labels->named(row->unit));
    }
  }
  require(summary.kind != DesignKind::paired || summary.crossing_units > 0,
          "no row has a partner in the other group{}",
          labels ? ": they share no value of column " + printable(labels->column) : "");
}

void keep_samples_of_rows(const DataSet& data, Units& units) {
  const auto size = std::ssize(units.rows);
  SampleView kept{{}, Vector::Zero(size), Vector::Zero(size)};
  Order points;
  for (Row& row : units.rows) {
    points.push_back(std::exchange(row.point, points.size()));
    (row.group == 0 ? kept.r : kept.s)[row.point] = row.count;
  }
  kept.points = PointList(*data.groups[0].points, *data.groups[1].points).select(std::move(points));
  units.samples = std::move(kept);
}

}  // namespace

std::vector<std::string> DesignOptions::columns() const {
  std::vector names{paired.value_or(""), cluster, strata, series.value_or(""), survey_weights};
  std::erase(names, "");
  return names;
}

void validate(const DesignOptions& options) {
  require(!options.paired || options.cluster.empty(),
          "give --paired or --cluster, not both; if pairs lie in clusters, --cluster is enough");
  require(!options.series || (!options.paired && options.cluster.empty() && options.strata.empty()),
          "--series does not combine with --paired, --cluster or --strata");
  require(!options.independent || (!options.paired && options.cluster.empty() && !options.series),
          "--independent contradicts --paired, --cluster and --series");
  require(!options.block_length || options.series, "--block-length needs --series");
  require(options.block_length.value_or(1) >= 1, "--block-length must be at least 1");
}

UnitCounts unit_counts(std::span<const Row> rows) {
  UnitCounts counts;
  for (const Row& row : rows) {
    if (row.unit == Row::alone) continue;
    if (row.unit >= counts.size()) counts.resize(row.unit + 1);
    counts[row.unit][row.group] += row.count;
  }
  return counts;
}

Units find_units(const DataSet& data, const DesignOptions& options, bool has_sizes) {
  validate(options);
  Units units{.samples = two_samples(data)};
  const bool is_given = options.paired || options.series || !options.columns().empty();
  require(!is_given || !has_sizes,
          "--sizes is for the masses of independent rows, not for a design");
  const bool has_masses = !has_sizes && !has_counts({{}, units.samples.r, units.samples.s});
  if (!is_given && !has_masses) return units;

  DesignSummary& summary = units.summary;
  std::vector<Row>& rows = units.rows = rows_of(data);
  summary.has_survey_weights = has_masses || !options.survey_weights.empty();
  if (has_masses) {
    require(options.survey_weights.empty(),
            "beside --survey-weights, the weights must be whole counts");
    require(is_given || !are_histograms(units.samples, data),
            "the weights are not whole counts, so the sample sizes are unknown; give --sizes n,m, "
            "or --survey-weights if each row is one observation");
    for (Row& row : rows) std::swap(row.count, row.weight);
  } else if (summary.has_survey_weights) {
    set_survey_weights(data, options.survey_weights, rows);
  }

  std::optional<Labels> labels;
  if (const std::string name = options.paired.value_or(options.cluster); !name.empty()) {
    summary.kind = DesignKind::cluster;
    summary.column = labels.emplace(data, name).column;
    for (Row& row : rows) row.unit = labels->codes[row.point];
  }
  if (options.paired) {
    summary.kind = DesignKind::paired;
    if (!labels) pair_by_order(data, rows);
    require_pairs(data, labels, rows);
  }
  if (options.series) cut_into_blocks(data, options, units);
  std::erase_if(rows, [](const Row& row) { return row.count == 0 || row.weight == 0; });
  if (!options.strata.empty()) set_strata(data, options.strata, labels, units);
  count_units(data, labels, units);
  keep_samples_of_rows(data, units);
  return units;
}

}  // namespace pwinfer
