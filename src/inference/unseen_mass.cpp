#include "inference/unseen_mass.hpp"

#include <map>
#include <numeric>
#include <utility>

#include "core/power_sum.hpp"
#include "core/support.hpp"
#include "core/thinned.hpp"

namespace pwinfer {
namespace {

// A sample's tail is this many times the root of its size. Fewer rows would show a lognormal's
// weight too seldom, and more would give a normal one too much.
constexpr double tail_rows = 2;

// Unseen mass lies at most this many times as far out as the last row. A distant cluster would
// otherwise pass for a tail with no end.
constexpr double farthest_reach = 4;

// The mass is tried on so many of a sample's outermost points, and as many that stand for the rest.
constexpr Index kept_points = 256;

double median(const Vector& values, std::span<const double> weights) {
  Vector ascending(values.size());
  const Order order = sort_order({values.data(), weights.size()}, span_of(ascending));
  double left = std::reduce(weights.begin(), weights.end()) / 2;
  Index rank = 0;
  while ((left -= weights[order[rank]]) > 1e-12) ++rank;
  return left > -1e-12 && rank + 1 < values.size() ? (ascending[rank] + ascending[rank + 1]) / 2
                                                   : ascending[rank];
}

// One sample, seen from the median of each coordinate.
struct Side {
  Side(const Matrix& points, const Vector& counts, const Vector& weights, double unit)
      : centre(points.cols()), radii(Vector::Zero(points.rows())) {
    const Thinned some(weights, kept_points);
    for (Index j = 0; j < points.cols(); ++j) {
      centre[j] = median(points.col(j)(some.points), some.weights);
      radii.array() += ((points.col(j).array() - centre[j]) * (1 / unit)).square();
    }
    radii = radii.cwiseSqrt();
    const double wanted =
        std::min(std::floor(tail_rows * std::sqrt(counts.sum())), counts.sum() - 1);
    const Order own = occupied(counts);
    outermost.resize(std::min(own.size(), static_cast<std::size_t>(wanted) + 1 + kept_points));
    std::ranges::partial_sort_copy(own, outermost, [&](Index a, Index b) {
      return std::pair(radii[a], a) > std::pair(radii[b], b);
    });
    beyond = std::max(reach(counts, wanted) - radii[outermost[0]], 0.0);
    outermost.resize(std::min<std::size_t>(outermost.size(), kept_points));
  }

  // The mean beyond the last of k points, in the Pareto tail that has their mean and threshold.
  // Rows that repeat count as one point, so a scale with an end reaches little further.
  [[nodiscard]] double reach(const Vector& counts, double wanted) const {
    double rows = 0;
    double total = 0;
    std::size_t k = 0;
    for (; rows < wanted && k < outermost.size() && radii[outermost[k]] > 0; ++k) {
      rows += counts[outermost[k]];
      total += counts[outermost[k]] * radii[outermost[k]];
    }
    if (k == 0) return 0;
    const double mean = total / rows;
    const double threshold = k < outermost.size() ? radii[outermost[k]] : 0;
    return std::min(mean * std::pow(k + 1, 1 - threshold / mean),
                    farthest_reach * radii[outermost[0]]);
  }

  Vector centre;
  Vector radii;       // of every point
  Order outermost;    // of its own
  double beyond = 0;  // how far unseen mass lies past the last of those
};

// As many independent rows would tell as much about the mean radius.
double effective_rows(const Parts& units, int group, const Vector& weights, const Vector& radii,
                      double rows) {
  const Vector deviations = radii.array() - radii.dot(weights);
  const Vector ones = Vector::Ones(radii.size());
  const auto copies = units.copies.col(group);
  const Vector shares = units.shares_in(group);
  const Vector means = units.sums_of(deviations).cwiseQuotient(units.sums_of(ones));
  const double variance = shares.cwiseProduct(means).cwiseAbs2().dot(copies);
  const double fewest = std::min(units.effective_units(group), rows);
  if (variance == 0) return fewest;
  return std::clamp(deviations.cwiseAbs2().dot(weights) / variance, fewest, rows);
}

// A few hundred points that stand for both samples, and after them `room` more.
Samples summary_of(const Matrix& points, const Design& design, const std::array<Side, 2>& sides,
                   Index room) {
  std::map<std::uint32_t, std::array<double, 2>> kept;
  for (const int group : {0, 1}) {
    Vector rest = group == 0 ? design.r : design.s;
    for (const std::uint32_t i : sides[group].outermost) kept[i][group] = std::exchange(rest[i], 0);
    const Thinned some(rest, kept_points);
    for (std::size_t k = 0; k < some.points.size(); ++k)
      kept[some.points[k]][group] = some.weights[k];
  }
  const Index size = std::ssize(kept) + room;
  Samples summary{Matrix(size, points.cols()), Vector::Zero(size), Vector::Zero(size)};
  for (Index i = 0; const auto& [point, weights] : kept) {
    summary.points.row(i) = points.row(point);
    summary.r[i] = weights[0];
    summary.s[i++] = weights[1];
  }
  return summary;
}

}  // namespace

Allowance unseen_mass_allowance(const Matrix& points, const Design& design, const Parts& units,
                                const DistanceOptions& options, double value, double level) {
  const double unit = PointList(points).unit();
  const std::array sides{Side(points, design.counts.r, design.r, unit),
                         Side(points, design.counts.s, design.s, unit)};
  constexpr Index places = 4;
  Samples summary = summary_of(points, design, sides, places);
  const Index first = summary.r.size() - places;
  // The first column of a batch has no unseen mass.
  std::array<Batch, 2> batches{normalized(summary.r).replicate(1, 1 + 2 * places),
                               normalized(summary.s).replicate(1, 1 + 2 * places)};
  for (const int group : {0, 1}) {
    const Side& own = sides[group];
    const Vector& counts = group == 0 ? design.counts.r : design.counts.s;
    const Vector& from_other = sides[1 - group].radii;
    Index far = 0;
    from_other.maxCoeff(&far);
    summary.points.row(first + group) = points.row(far);
    (counts.array() > 0).select(from_other, -1).maxCoeff(&far);
    const double further = own.radii[far] > 0 ? own.beyond / own.radii[far] : 0;
    summary.points.row(first + 2 + group) =
        points.row(far) + further * (points.row(far) - own.centre.transpose());

    const double rows = design.is_plain()
                            ? counts.sum()
                            : effective_rows(units, group, group == 0 ? design.r : design.s,
                                             own.radii, counts.sum());
    const double mass = unseen_mass(rows, level);
    auto tried = batches[group].middleCols(1 + group * places, places);
    tried *= 1 - mass;
    tried.bottomRows(places).diagonal().setConstant(mass);
  }
  summary.points = summary.points.cwiseMax(-limits::coordinate).cwiseMin(limits::coordinate);
  const Vector values = prepare_distance(summary.points, options)->values(batches[0], batches[1]);
  // The summary's own distance is not the samples', but its cost changes by as much.
  const auto moved_to = [&](double other) {
    return changed_as(value, values[0], other, options.p);
  };
  return {std::max(value - moved_to(values.minCoeff()), 0.0),
          std::max(moved_to(values.maxCoeff()) - value, 0.0)};
}

}  // namespace pwinfer
