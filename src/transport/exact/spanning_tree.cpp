#include "transport/exact/spanning_tree.hpp"

#include <algorithm>
#include <numeric>

namespace pwinfer {

void SpanningTree::build(int nodes, std::span<const Arc> arcs) {
  std::vector<int> ends(nodes + 1);
  for (const auto& [a, b] : arcs) {
    ++ends[a];
    ++ends[b];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<int> neighbours(2 * arcs.size());
  for (const auto& [a, b] : arcs) {
    neighbours[--ends[a]] = b;
    neighbours[--ends[b]] = a;
  }

  parent.assign(nodes, -1);
  position.resize(nodes);
  size.assign(nodes, 1);
  flow.assign(nodes, 0);
  order.clear();
  for (moved_ = {0}; !moved_.empty();) {
    const int node = moved_.back();
    moved_.pop_back();
    position[node] = static_cast<int>(order.size());
    order.push_back(node);
    for (int i = ends[node]; i < ends[node + 1]; ++i) {
      if (neighbours[i] == parent[node]) continue;
      parent[neighbours[i]] = node;
      moved_.push_back(neighbours[i]);
    }
  }
  for (int i = nodes - 1; i > 0; --i) size[parent[order[i]]] += size[order[i]];
  moved_.resize(nodes);
}

void SpanningTree::rehang(int top, int inner, int outer, int meet, double new_flow) {
  const int count = size[top];
  const int from = position[top];
  // The run may go right after `outer`, or after all of its subtree. The nearer moves fewer nodes.
  const int first_place = position[outer] + 1;
  const int last_place = position[outer] + size[outer];
  const int to = parent[top] == outer || std::abs(first_place - from) <= std::abs(last_place - from)
                     ? first_place
                     : last_place;
  for (int node = parent[top]; node != meet; node = parent[node]) size[node] -= count;
  for (int node = outer; node != meet; node = parent[node]) size[node] += count;

  // Climbing from `inner`, each node brings its old subtree less the part already taken.
  int* nodes = order.data();
  int* out = moved_.data();
  int taken_from = position[inner];
  int taken = 0;
  for (int node = inner, below = outer; below != top;) {
    out = std::copy(nodes + position[node], nodes + taken_from, out);
    out = std::copy(nodes + taken_from + taken, nodes + position[node] + size[node], out);
    taken_from = position[node];
    taken = std::exchange(size[node], count - taken);
    std::swap(flow[node], new_flow);
    const int above = std::exchange(parent[node], below);
    below = std::exchange(node, above);
  }

  const int begin = std::min(from, to);
  const int end = std::max(from + count, to);
  if (to <= from) {
    std::copy_backward(nodes + to, nodes + from, nodes + end);
    std::copy_n(moved_.data(), count, nodes + to);
  } else {
    std::copy(nodes + from + count, nodes + to, nodes + from);
    std::copy_n(moved_.data(), count, nodes + end - count);
  }
  int* places = position.data();
  for (int i = begin; i < end; ++i) places[nodes[i]] = i;
}

}  // namespace pwinfer
