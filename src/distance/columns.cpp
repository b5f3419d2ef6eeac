#include "distance/columns.hpp"

#include "core/loops.hpp"
#include "transport/line/plan.hpp"

namespace pwinfer {

Vector column_distances(const Matrix& points, const Vector& r, const Vector& s, double p) {
  constexpr Index share_a_plan = 16;
  Vector distances = Vector::Zero(points.cols());
  parallel_for(ceil_div(points.cols(), share_a_plan), [&](Index task) {
    LinePlan plan(r, s, p);
    for (Index j = task * share_a_plan; j < std::min((task + 1) * share_a_plan, points.cols());
         ++j) {
      const double range = points.col(j).maxCoeff() - points.col(j).minCoeff();
      if (range == 0) continue;
      const double unit = std::ldexp(2, std::ilogb(range));
      distances[j] = unit * plan.solve(points.col(j) / unit);
    }
  });
  return distances;
}

}  // namespace pwinfer
