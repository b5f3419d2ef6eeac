#include <numbers>
#include <queue>

#include "core/watch.hpp"
#include "distance/frame_search.hpp"

namespace pwinfer {
namespace {

constexpr std::size_t max_ties = 32;

struct Arc {
  double bound;  // no direction in the arc gives more
  double middle;
  double half_width;
  double value;  // at the middle

  bool operator<(const Arc& other) const { return bound < other.bound; }
};

// The highest point of the sinusoid through `from` and, that angle later, `to`. A fixed plan's
// rooted cost is a norm of the direction, so it lies under that sinusoid, and W lies under it.
double sinusoid_top(double from, double to, double angle) {
  const double sag = 2 * std::pow(std::sin(angle / 2), 2);
  const double rise = (to - from + from * sag) / std::sin(angle);
  const bool peaks_inside = rise > 0 && from - to + to * sag > 0;
  return peaks_inside ? std::hypot(from, rise) : std::max(from, to);
}

}  // namespace

std::vector<Maximum> sweep_plane(const Projector& projector, LineCost& cost, double tolerance) {
  RawBuffer storage;
  Matrix directions(2, 3);
  double best = 0;
  std::priority_queue<Arc> open;
  const auto visit = [&](double middle, double half_width) {
    heartbeat();
    for (int i = 0; i < 3; ++i) {
      directions.col(i) << std::cos(middle + (i - 1) * half_width),
          std::sin(middle + (i - 1) * half_width);
    }
    const auto points = projector.project(directions, storage);
    const double value = cost.value(points.col(1), 0, nullptr);
    best = std::max(best, value);
    open.push({std::max(sinusoid_top(value, cost.plan_value(points.col(0)), half_width),
                        sinusoid_top(value, cost.plan_value(points.col(2)), half_width)),
               middle, half_width, value});
  };
  // The offset keeps the first directions off the axes and diagonals, where samples can coincide.
  constexpr int first_arcs = 8;
  for (int i = 0; i < first_arcs; ++i)
    visit(0.1 + std::numbers::pi * i / first_arcs, std::numbers::pi / (2 * first_arcs));

  std::vector<Maximum> tops;
  while (!open.empty() && open.top().bound >= best * (1 - tolerance)) {
    const Arc arc = open.top();
    open.pop();
    // Once the ties are too many to matter, only a higher value is worth more work.
    if (tops.size() >= max_ties && arc.bound <= best * (1 + tolerance) && arc.value < best)
      continue;
    if (arc.bound > arc.value * (1 + tolerance) && arc.half_width > 1e-15 && best > 0) {
      for (const double side : {-0.5, 0.5})
        visit(arc.middle + side * arc.half_width, arc.half_width / 2);
      continue;
    }
    const Maximum top{Matrix{{std::cos(arc.middle)}, {std::sin(arc.middle)}}, arc.value};
    auto same = std::ranges::find_if(tops, [&](const Maximum& other) {
      return separation(other.frame, top.frame) < same_maximum;
    });
    if (same == tops.end() && tops.size() < max_ties) {
      tops.push_back(top);
      continue;
    }
    if (same == tops.end()) same = std::ranges::min_element(tops, {}, &Maximum::value);
    if (top.value > same->value) *same = top;
  }
  std::ranges::stable_sort(tops, std::greater(), &Maximum::value);
  return tops;
}

}  // namespace pwinfer
