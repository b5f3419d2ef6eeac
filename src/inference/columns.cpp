#include "inference/columns.hpp"

#include <atomic>
#include <set>
#include <thread>
#include <utility>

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

// Each column's strongest coordinate. A margin bounds a column's gaps as well as its values.
std::vector<ColumnTest> one_a_column(const std::vector<ColumnTest>& of_coordinates,
                                     const DataSet& wide, bool has_margin) {
  std::vector<ColumnTest> tests;
  std::set<std::pair<std::string_view, bool>> seen;
  std::ranges::copy_if(of_coordinates, std::back_inserter(tests), [&](const ColumnTest& test) {
    const bool is_gap = !wide.marks.empty() && wide.marks[test.coordinate].role == Mark::Role::gap;
    return seen.emplace(wide.columns[test.coordinate], has_margin && is_gap).second;
  });
  return tests;
}

class Sizer {
 public:
  Sizer(const DataSet& data, const Design& design, const Design& tested, const SlopeDraws* draws,
        const CompareOptions& options)
      : wide_(data.tested ? *data.tested : data),
        design_(design),
        tested_(tested),
        draws_(draws),
        wanted_(options.inference),
        on_a_line_{.p = options.distance.p, .seed = options.distance.seed},
        places_(wide_.columns.size()),
        deviations_(pooled_deviations(design.counts)),
        distances_(column_distances(design.counts.points, design.r, design.s, on_a_line_.p)) {
    for (Index i = 0; i < std::ssize(data.columns); ++i)
      places_[data.tested ? data.places[i] : i] = i;
  }

  [[nodiscard]] bool needs_interval(const ColumnTest& test) const {
    return draws_ != nullptr && (wanted_.margin || wanted_.rejects(test.p_value));
  }

  void measure(ColumnTest& test, const Execution& execution) const {
    const Index j = test.coordinate;
    test.column = wide_.columns[j];
    const bool is_number = wide_.marks.empty() || wide_.marks[j].role == Mark::Role::measurement;
    is_number ? measure_numbers(test, execution) : measure_marks(test, execution);
    if (test.interval && !wanted_.rejects(test.p_value)) (*test.interval)[0] = 0;
  }

 private:
  using Ends = std::array<double, 2>;

  void measure_numbers(ColumnTest& test, const Execution& execution) const {
    const Index j = test.coordinate = places_[test.coordinate];
    const double unit = deviations_[j] > 0 ? deviations_[j] : 1;
    test.distance = distances_[j] / unit;
    if (!needs_interval(test)) return;
    const Matrix values = design_.counts.points.col(j);
    const auto [lower, upper] =
        takes_cells(values, *draws_)
            ? ends_of(values, *draws_, on_a_line_, distances_[j], execution)
            : ends_of(along(design_, values), on_a_line_, distances_[j], execution);
    test.interval = {lower / unit, upper / unit};
  }

  void measure_marks(ColumnTest& test, const Execution& execution) const {
    const Index j = std::exchange(test.coordinate, -1);
    const Mark& mark = wide_.marks[j];
    test.difference = mark.role == Mark::Role::gap ? Difference::missing : Difference::categories;
    test.level = mark.level;
    const Design own = along(tested_, places_of_marks(wide_, tested_.counts.points, j));
    test.distance = (own.r - own.s).lpNorm<1>() / 2;
    if (!needs_interval(test)) return;
    const auto [lower, upper] =
        ends_of(own, {.name = DistanceName::wasserstein, .p = 1, .seed = on_a_line_.seed},
                test.distance, execution);
    test.interval = {lower, std::min(upper, 1.0)};
  }

  [[nodiscard]] Ends ends_of(const Design& own, const DistanceOptions& options, double value,
                             const Execution& execution) const {
    // A constant column has no deviation to measure in, so it is bounded as a category is.
    const auto rows = static_cast<double>(std::min(own.sizes.n, own.sizes.m));
    if (own.r.size() == 1) return {0, unseen_mass(rows, wanted_.level)};
    return ends_of(own.counts.points, SlopeDraws(own, {wanted_.resamples, options.seed}), options,
                   value, execution);
  }

  [[nodiscard]] Ends ends_of(const Matrix& points, const SlopeDraws& draws,
                             const DistanceOptions& options, double value,
                             const Execution& execution) const {
    const Interval interval =
        slope_interval(points, options, draws, {value}, wanted_.level, execution).interval;
    return {interval.lower, interval.upper};
  }

  const DataSet& wide_;
  const Design& design_;
  const Design& tested_;
  const SlopeDraws* draws_;
  const InferenceOptions& wanted_;
  DistanceOptions on_a_line_;
  std::vector<Index> places_;  // of the tested coordinates among the design's
  Vector deviations_;
  Vector distances_;
};

}  // namespace

std::vector<ColumnTest> measure_columns(const std::vector<ColumnTest>& of_coordinates,
                                        const DataSet& data, const Design& design,
                                        const Design& tested, const SlopeDraws* draws,
                                        const CompareOptions& options, const Execution& execution) {
  std::vector<ColumnTest> tests = one_a_column(of_coordinates, data.tested ? *data.tested : data,
                                               options.inference.margin.has_value());
  const Sizer sizer(data, design, tested, draws, options);
  const auto intervals = static_cast<double>(std::ranges::count_if(
      tests, [&](const ColumnTest& test) { return sizer.needs_interval(test); }));
  if (intervals > 0) execution.step("measuring the columns");

  // Threads take whole columns while those are short, and else share each with the ranks.
  const bool are_short = tested.r.size() <= Projector::many_points;
  std::atomic<Index> done = 0;
  const auto measure = [&, caller = std::this_thread::get_id()](Index i) {
    sizer.measure(tests[i], are_short ? Execution() : Execution{execution.ranks});
    if (!tests[i].interval) return;
    const double fraction = static_cast<double>(++done) / intervals;
    if (std::this_thread::get_id() == caller) execution.progress(fraction);
  };
  if (are_short) parallel_for(std::ssize(tests), measure);
  for (Index i = 0; !are_short && i < std::ssize(tests); ++i) measure(i);
  return tests;
}

// All are within only if each is, which takes one side of each interval and no correction. That any
// one is beyond needs a correction.
Verdict judge(std::span<ColumnTest> columns, const InferenceOptions& options) {
  const double alpha = 1 - options.level;
  const auto chances = static_cast<double>(std::ssize(columns) * options.comparisons);
  const auto end_at = [&](const ColumnTest& column, int end, double level) {
    return std::lerp(column.distance, column.interval.value()[end],
                     normal_quantile(level) / normal_quantile(options.level));
  };
  const double margin = options.margin.value();
  Verdict worst = Verdict::within;
  for (ColumnTest& column : columns) {
    const double upper = end_at(column, 1, std::max(1 - 2 * alpha, options.level / 2));
    const double least = end_at(column, 0, 1 - alpha / chances);
    column.verdict = upper < margin   ? Verdict::within
                     : least > margin ? Verdict::beyond
                                      : Verdict::undecided;
    worst = std::max(worst, *column.verdict);
  }
  return worst;
}

}  // namespace pwinfer
