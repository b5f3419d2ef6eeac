#include "resampling/moves.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

#include "resampling/shuffles.hpp"

namespace pwinfer {

Moves Moves::relabellings(std::shared_ptr<const Parts> parts, Draws draws) {
  Moves moves{std::move(parts)};
  const Parts& own = *moves.parts;
  const Index all = count_relabellings(own, limits::replications + 1);
  moves.are_all = all <= draws.count;
  moves.count = moves.are_all ? all - 1 : draws.count;
  moves.draw = moves.are_all ? other_relabellings(own) : random_relabellings(own, draws.seed);
  // Exchanging the groups outright gives the same distance again.
  const bool has_mirror = moves.are_all && can_exchange_groups(own);
  moves.smallest_p_value = (has_mirror ? 2 : 1) / static_cast<double>(moves.count + 1);
  return moves;
}

Moves Moves::resamples(std::shared_ptr<const Parts> parts, Draws draws) {
  Draw draw = bootstrap(*parts, draws.seed);
  return {std::move(parts), std::move(draw), draws.count};
}

double Moves::widening(double level) const {
  double widest = 1;
  for (const int group : {0, 1}) {
    const auto copies = parts->copies.col(group);
    const double units = parts->effective_units(group);
    // Each stratum's mean takes a degree of freedom.
    const double free_share = 1 - static_cast<double>(parts->strata.size()) / copies.sum();
    const double freedom = std::max(std::min(units - 1, units * free_share), 1.0);
    const double t = quantile(boost::math::students_t(freedom), (1 + level) / 2);
    const double z = quantile(boost::math::normal(), (1 + level) / 2);
    widest = std::max(widest, t / z * std::sqrt(units / freedom));
  }
  return widest;
}

}  // namespace pwinfer
