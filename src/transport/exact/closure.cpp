#include "transport/exact/closure.hpp"

#include "core/support.hpp"
#include "core/watch.hpp"
#include "transport/exact/simplex.hpp"

namespace pwinfer {
namespace {

// Floyd and Warshall. For p = 1 the straight path is the shortest.
Matrix shortest_paths(const Matrix& points, double p) {
  Costs costs;
  costs.fill(points, points, p);
  Matrix paths = costs.matrix().transpose();
  for (Index via = 0; via < paths.cols() && p > 1; ++via) {
    heartbeat();
    for (auto from : paths.colwise()) from = from.array().min(paths.col(via).array() + from[via]);
  }
  return paths;
}

}  // namespace

void add_null_slopes(const Matrix& points, double p, const Batch& excess,
                     std::span<PowerSum> sums) {
  require_room_for_costs(points.rows(), points.rows());
  const Matrix paths = shortest_paths(points, p);
  Costs costs;
  NetworkSimplex simplex(costs);
  for (Index b = 0; b < excess.cols(); ++b) {
    const Order rows = occupied(excess.col(b));
    const Order columns = occupied(-excess.col(b));
    if (rows.empty() || columns.empty()) continue;
    costs.resize(std::ssize(rows), std::ssize(columns));
    for (Index i = 0; i < costs.rows(); ++i) {
      for (Index j = 0; j < costs.stride(); ++j)
        costs.row(i)[j] = paths(columns[std::min(j, costs.columns() - 1)], rows[i]);
    }
    costs.largest = costs.matrix().maxCoeff();
    const Vector supply = rows_of(excess.col(b), rows);
    const Vector demand = rows_of(excess.col(b), columns);
    simplex.solve(supply / supply.sum(), demand / demand.sum());
    sums[b].add({supply.sum() * simplex.cost()}, p);
  }
}

}  // namespace pwinfer
