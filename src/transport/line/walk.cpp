#include <cmath>

#include "transport/line/solvers.hpp"

namespace pwinfer {
namespace {

// The ranks along the line of the points with mass.
Order occupied_ranks(const Line& line, const double* mass) {
  Order ranks(line.size());
  std::size_t kept = 0;
  for (Index i = 0; i < line.size(); ++i) {
    ranks[kept] = i;
    kept += static_cast<std::size_t>(mass[line.order[i]] > 0);
  }
  ranks.resize(kept);
  return ranks;
}

}  // namespace

std::vector<Step> plan_walk(const Line& line, const double* r, const double* s, double p,
                            double tolerance) {
  const Order x = occupied_ranks(line, r);
  const Order y = occupied_ranks(line, s);
  const auto cost = [&](std::size_t i, std::size_t j) {
    double sum = 0;
    for (Index q = 0; q < line.weights.size(); ++q) {
      const double length = std::abs(line.positions(x[i], q) - line.positions(y[j], q));
      sum += line.weights[q] * signed_power(length, p);
    }
    return sum;
  };

  std::vector<Step> steps;
  steps.reserve(x.size() + y.size());
  std::size_t i = 0;
  std::size_t j = 0;
  double f = r[line.order[x[0]]];
  double g = s[line.order[y[0]]];
  double here = cost(0, 0);
  const auto advance = [&](bool second) {
    const std::uint32_t point = line.order[second ? y[j++] : x[i++]];
    if (second) {
      g += s[line.order[y[j]]];
    } else {
      f += r[line.order[x[i]]];
    }
    const double next = cost(i, j);
    steps.push_back({point, second, here - next, 0});
    here = next;
  };
  while (i + 1 < x.size() || j + 1 < y.size()) {
    const bool both_left = i + 1 < x.size() && j + 1 < y.size();
    if (both_left && std::abs(f - g) <= tolerance) {
      // The walk passes F first. If the direction puts G first, mass takes the other corner.
      const double detour = cost(i, j + 1) - here;
      advance(false);
      advance(true);
      steps.back().hinge = detour + steps.back().linear;
    } else {
      advance(both_left ? g < f : j + 1 < y.size());
    }
  }
  return steps;
}

}  // namespace pwinfer
