#include "lp_oracle.hpp"

#include <lemon/network_simplex.h>
#include <lemon/static_graph.h>

#include <stdexcept>

namespace pwinfer {

std::int64_t lp_optimum(const std::vector<std::int64_t>& supply,
                        const std::vector<std::int64_t>& demand,
                        const std::function<std::int64_t(int, int)>& cost) {
  using Graph = lemon::StaticDigraph;
  const auto rows = static_cast<int>(supply.size());
  const auto columns = static_cast<int>(demand.size());
  std::vector<std::pair<int, int>> arcs;
  arcs.reserve(supply.size() * demand.size());
  for (int arc = 0; arc < rows * columns; ++arc)
    arcs.emplace_back(arc / columns, rows + arc % columns);
  Graph graph;
  graph.build(rows + columns, arcs.begin(), arcs.end());
  Graph::NodeMap<std::int64_t> net(graph);
  Graph::ArcMap<std::int64_t> costs(graph);
  for (int i = 0; i < rows; ++i) net[Graph::node(i)] = supply[i];
  for (int j = 0; j < columns; ++j) net[Graph::node(rows + j)] = -demand[j];
  for (int arc = 0; arc < rows * columns; ++arc)
    costs[Graph::arc(arc)] = cost(arc / columns, arc % columns);
  lemon::NetworkSimplex<Graph, std::int64_t> simplex(graph);
  if (simplex.supplyMap(net).costMap(costs).run() != decltype(simplex)::OPTIMAL) {
    throw std::runtime_error("the oracle found no optimum");
  }
  return simplex.totalCost();
}

}  // namespace pwinfer
