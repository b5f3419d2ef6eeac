#include "inference/columns.hpp"

#include <set>

#include "distance/columns.hpp"
#include "inference/quantiles.hpp"
#include "inference/unseen_mass.hpp"
#include "resampling/blocks.hpp"

namespace pwinfer {
namespace {

// The rows of a design on a few coordinates alone.
Design along(const Design& design, const Matrix& coordinates) {
  Order places;
  const SampleView values = SampleView::on(coordinates, design.r, design.s).merged(&places);
  return design.moved_to(values.points.matrix(), places);
}

// A category's levels, or whether a value is missing, as points that lie 1 apart. Their transport
// is the share of the rows that would have to change. A missing category is one more level.
Matrix places_of_marks(const DataSet& wide, const Matrix& points, Index j) {
  Vector levels = Vector::Zero(points.rows());
  double count = 1;
  for (Index k = 0; k < points.cols(); ++k) {
    if (wide.columns[k] != wide.columns[j] || (k != j && wide.marks[j].role == Mark::Role::gap))
      continue;
    levels = (points.col(k).array() > points.col(k).minCoeff()).select(count++, levels);
  }
  if (count <= 2) return levels;
  return Matrix::NullaryExpr(points.rows(), static_cast<Index>(count), [&](Index i, Index k) {
    return levels[i] == static_cast<double>(k) ? std::sqrt(0.5) : 0;
  });
}

// Such a column is smooth enough for cells, which need no merging of its equal values.
bool takes_cells(Vector values, const SlopeDraws& draws) {
  if (!draws.noise.are_blocks || !draws.resamples.are_blocks) return false;
  sort_values(span_of(values));
  const Index distinct = std::unique(values.begin(), values.end()) - values.begin();
  const Sizes sizes = draws.design.sizes;
  return distinct > points_for_cells &&
         !mostly_repeat(static_cast<double>(sizes.n + sizes.m), distinct);
}

}  // namespace

std::vector<ColumnTest> measure_columns(const std::vector<ColumnTest>& of_coordinates,
                                        const DataSet& data, const Design& design,
                                        const Design& tested, const SlopeDraws* draws,
                                        const CompareOptions& options, const Execution& execution) {
  const DataSet& wide = data.tested ? *data.tested : data;
  std::vector<Index> own_places(wide.columns.size());
  for (Index i = 0; i < std::ssize(data.columns); ++i)
    own_places[data.tested ? data.places[i] : i] = i;
  std::vector<ColumnTest> tests;
  // A margin bounds a column's gaps as well as its values.
  const bool has_margin = options.inference.margin.has_value();
  std::set<std::pair<std::string_view, bool>> seen;
  std::ranges::copy_if(of_coordinates, std::back_inserter(tests), [&](const ColumnTest& test) {
    const bool is_gap = !wide.marks.empty() && wide.marks[test.coordinate].role == Mark::Role::gap;
    return seen.emplace(wide.columns[test.coordinate], has_margin && is_gap).second;
  });
  const auto needs_interval = [&](const ColumnTest& test) {
    return draws != nullptr && (has_margin || options.inference.rejects(test.p_value));
  };
  const auto intervals = static_cast<double>(std::ranges::count_if(tests, needs_interval));
  if (intervals > 0) execution.step("measuring the columns");

  const Vector deviations = pooled_deviations(design.counts);
  const Vector distances =
      column_distances(design.counts.points, design.r, design.s, options.distance.p);
  double done = 0;
  for (ColumnTest& test : tests) {
    const Index j = test.coordinate;
    test.column = wide.columns[j];
    DistanceOptions alone{.p = options.distance.p, .seed = options.distance.seed};
    Estimate estimate;
    Matrix coordinates;
    std::optional<Design> own;
    double unit = 1;
    if (wide.marks.empty() || wide.marks[j].role == Mark::Role::measurement) {
      test.coordinate = own_places[j];
      estimate.value = distances[test.coordinate];
      if (deviations[test.coordinate] > 0) unit = deviations[test.coordinate];
      if (needs_interval(test)) coordinates = design.counts.points.col(test.coordinate);
      if (needs_interval(test) && !takes_cells(coordinates, *draws))
        own = along(design, coordinates);
    } else {
      test.coordinate = -1;
      test.difference =
          wide.marks[j].role == Mark::Role::gap ? Difference::missing : Difference::categories;
      test.level = wide.marks[j].level;
      own = along(tested, places_of_marks(wide, tested.counts.points, j));
      alone = {.name = DistanceName::wasserstein, .p = 1, .seed = alone.seed};
      estimate.value = (own->r - own->s).lpNorm<1>() / 2;
    }
    test.distance = estimate.value / unit;
    if (!needs_interval(test)) continue;
    const Interval interval =
        slope_interval(own ? own->counts.points : coordinates, alone,
                       own ? SlopeDraws(*own, {options.inference.resamples, alone.seed}) : *draws,
                       estimate, options.inference.level, {execution.ranks})
            .interval;
    test.interval = {options.inference.rejects(test.p_value) ? interval.lower / unit : 0,
                     std::min(interval.upper / unit, test.coordinate < 0 ? 1 : HUGE_VAL)};
    // A constant column has no deviation to measure in, so it is bounded as a category is.
    if (own && own->r.size() == 1)
      (*test.interval)[1] = unseen_mass(static_cast<double>(std::min(own->sizes.n, own->sizes.m)),
                                        options.inference.level);
    execution.progress(++done / intervals);
  }
  return tests;
}

// All are within only if each is, which needs no correction. That any one is beyond needs it.
Verdict judge(std::span<ColumnTest> columns, const InferenceOptions& options) {
  const auto chances = static_cast<double>(std::ssize(columns) * options.comparisons);
  const double stretch =
      normal_quantile(1 - (1 - options.level) / chances) / normal_quantile(options.level);
  const double margin = options.margin.value();
  Verdict worst = Verdict::within;
  for (ColumnTest& column : columns) {
    const auto [lower, upper] = column.interval.value();
    const double least = column.distance - stretch * (column.distance - lower);
    column.verdict = upper < margin   ? Verdict::within
                     : least > margin ? Verdict::beyond
                                      : Verdict::undecided;
    worst = std::max(worst, *column.verdict);
  }
  return worst;
}

}  // namespace pwinfer
