#pragma once

#include <span>
#include <utility>
#include <vector>

namespace pwinfer {

/// A basis of a transport problem: a tree with a flow on each node's arc to its parent.
/// The nodes are kept in depth-first order, so that every subtree is one run of an array.
class SpanningTree {
 public:
  using Arc = std::pair<int, int>;

  /// From arcs that span `nodes` nodes. Node 0 is the root.
  void build(int nodes, std::span<const Arc> arcs);

  [[nodiscard]] int nodes() const { return static_cast<int>(order.size()); }
  [[nodiscard]] std::span<const int> subtree(int top) const {
    return std::span(order).subspan(position[top], size[top]);
  }
  [[nodiscard]] bool contains(int top, int node) const {
    return static_cast<unsigned>(position[node] - position[top]) < static_cast<unsigned>(size[top]);
  }

  /// The deepest node above both.
  [[nodiscard]] int apex(int a, int b) const {
    while (!contains(a, b)) a = parent[a];
    return a;
  }

  /// Cuts the subtree of `top` from its parent, and hangs it by its node `inner` from `outer`,
  /// with that flow. `meet` is the apex of `inner` and `outer`.
  void rehang(int top, int inner, int outer, int meet, double new_flow);

  std::vector<int> parent;
  std::vector<int> order;
  std::vector<int> position;  ///< in `order`
  std::vector<int> size;      ///< of the subtree
  std::vector<double> flow;

 private:
  std::vector<int> moved_;
};

}  // namespace pwinfer
