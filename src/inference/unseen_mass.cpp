#include "inference/unseen_mass.hpp"

#include "core/loops.hpp"
#include "core/sort.hpp"

namespace pwinfer {
namespace {

// Points to try at each end. Each costs a whole solve, and a large space has little mass to miss.
constexpr Index probes = 8;
constexpr Index probes_when_large = 2;
constexpr Index large_space = 1 << 14;

// A tail is followed until it is this many times thinner, where no sample of this size would go.
constexpr double thinning = 1000;

// Far observations make a tail if this share of them are distinct, held within these counts.
// Otherwise they are the end of a scale.
constexpr double distinct_share = 0.8;
constexpr std::array<double, 2> distinct_counts{5, 20};

Order ascending(const Matrix& values) {
  Vector ordered(values.rows());
  return sort_order(column_of(values, 0), span_of(ordered));
}

Vector distances_from(const Matrix& points, const Vector& centre) {
  return (points.rowwise() - centre.transpose()).rowwise().norm();
}

// The remotest points, and the outermost along the line between the two means.
Order telling_points(const Matrix& points, const Design& design) {
  const Index each = points.rows() > large_space ? probes_when_large : probes;
  Order remote = ascending(distances_from(points, points.transpose() * (design.r + design.s) / 2));
  if (points.rows() <= 4 * each) return remote;
  const Order along = ascending(points * (points.transpose() * (design.r - design.s)).normalized());
  Order chosen(remote.end() - 2 * each, remote.end());
  chosen.insert(chosen.end(), along.begin(), along.begin() + each);
  chosen.insert(chosen.end(), along.end() - each, along.end());
  return chosen;
}

Vector weighted_median(const Matrix& points, const Vector& counts) {
  Vector median(points.cols());
  for (Index j = 0; j < points.cols(); ++j) {
    double left = counts.sum() / 2;
    for (const Index i : ascending(points.col(j))) {
      median[j] = points(i, j);
      if ((left -= counts[i]) <= 0) break;
    }
  }
  return median;
}

// The mean of x^p beyond a sample's last point, as a multiple of its value there. There is none
// if even its root has none, or if the index is too heavy by two standard errors.
double tail_gain(double index, double observations, double p) {
  const double heaviness = p * index;
  if (heaviness > 2 || heaviness * (1 - 2 / std::sqrt(observations)) > 1) return HUGE_VAL;
  const double span = std::log(thinning);
  return heaviness == 1 ? span
                        : std::max(std::expm1(span * (heaviness - 1)) / (heaviness - 1), 1.0);
}

// That gain with Hill's index, from the sqrt(n) observations farthest from the median. It is 1
// where those repeat, as on a scale with an end.
double tail_gain(const Matrix& points, const Vector& counts, double p) {
  const double wanted = std::ceil(std::sqrt(counts.sum()));
  const Vector radii = distances_from(points, weighted_median(points, counts));
  const Order order = ascending(radii);
  double taken = 0;
  double distinct = 0;
  double log_sum = 0;
  for (auto i = order.rbegin(); i != order.rend() && radii[*i] > 0; ++i) {
    if (counts[*i] == 0) continue;
    if (taken >= wanted) {
      const bool trails_off =
          distinct >= std::clamp(distinct_share * taken, distinct_counts[0], distinct_counts[1]);
      return trails_off ? tail_gain(log_sum / taken - std::log(radii[*i]), taken, p) : 1;
    }
    taken += counts[*i];
    distinct += 1;
    log_sum += counts[*i] * std::log(radii[*i]);
  }
  return 1;
}

// The distances after moving `mass` of one sample to each of the points.
Vector shifted_values(const Distance& distance, const Design& design, bool second,
                      const Order& points, double mass) {
  const Index block = batch_size(distance.size());
  Vector values(points.size());
  for (Index first = 0; first < values.size(); first += block) {
    const Index count = std::min(block, values.size() - first);
    Batch r = design.r.replicate(1, count);
    Batch s = design.s.replicate(1, count);
    Batch& shifted = second ? s : r;
    shifted *= 1 - mass;
    for (Index b = 0; b < count; ++b) shifted(points[first + b], b) += mass;
    values.segment(first, count) = distance.values(r, s);
  }
  return values;
}

}  // namespace

Allowance unseen_mass_allowance(const Distance& distance, const Design& design, double value,
                                double level) {
  const double p = distance.p();
  const Samples& samples = design.counts;
  const Order points = telling_points(samples.points, design);
  Allowance allowance;
  for (const bool second : {false, true}) {
    const Vector& counts = second ? samples.s : samples.r;
    const double mass = -std::expm1(std::log((1 - level) / 2) / design.units[second ? 1 : 0]);
    const Vector values = shifted_values(distance, design, second, points, mass);
    allowance.below = std::max(allowance.below, value - values.minCoeff());

    const double gain = tail_gain(samples.points, counts, p);
    const double highest = values.maxCoeff();
    if (std::isinf(gain)) {
      allowance.above = HUGE_VAL;
    } else if (highest > value) {
      const double base = std::pow(value / highest, p);
      const double reach = highest * std::pow(base + (1 - base) * gain, 1 / p);
      allowance.above = std::max(allowance.above, reach - value);
    }
  }
  return allowance;
}

}  // namespace pwinfer
