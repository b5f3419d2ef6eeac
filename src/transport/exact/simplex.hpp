#pragma once

#include "transport/costs.hpp"
#include "transport/exact/spanning_tree.hpp"

namespace pwinfer {

/// The network simplex for transport problems with dense costs.
///
/// An optimal basis stays dual feasible when the marginals change, so dual pivots restart from it.
/// It stays primal feasible when the costs change, so primal pivots restart from it too. Marginals
/// may have empty cells. A solve that passes its limit of pivots throws a SolverError.
class NetworkSimplex {
 public:
  /// Rows are the nodes from 0, and columns the nodes after them.
  struct Basis {
    SpanningTree tree;
    Vector u;
    Vector v;  ///< padded with minus infinity
  };

  /// The costs must outlive the solver. It reads them again after `solve` or `reprice`.
  explicit NetworkSimplex(const Costs& costs) : costs_(costs) {}

  /// From nothing.
  void solve(const Vector& r, const Vector& s);

  /// From the current basis, for the same marginals after the costs have changed.
  void reprice();

  /// From the current basis, for the same costs and other marginals.
  void resolve(const Vector& r, const Vector& s);

  /// The largest <u, g> + <v, h> over the optimal potentials. The basis moves to such potentials.
  double slope(const Vector& g, const Vector& h);

  /// Calls `use(i, j, mass)` for the plan's arcs that carry mass.
  template <class Use>
  void for_each_arc(Use use) const {
    for (int node = 1; node < basis.tree.nodes(); ++node) {
      const auto [i, j] = arc_above(node);
      if (basis.tree.flow[node] > tolerance_) use(i, j, basis.tree.flow[node]);
    }
  }

  [[nodiscard]] double cost() const;

  /// Callers may save it and put it back, to restart from it.
  Basis basis;

  /// The most pivots in one run, for each node.
  Index pivots_per_node = 2000;

 private:
  [[nodiscard]] int rows() const { return static_cast<int>(costs_.rows()); }
  [[nodiscard]] std::pair<int, int> arc_above(int node) const {
    const int above = basis.tree.parent[node];
    return {std::min(node, above), std::max(node, above) - rows()};
  }

  void set_marginals(const Vector& r, const Vector& s);
  [[nodiscard]] Vector perturbed_supply() const;
  void build_greedy_basis(Vector left);
  void set_flows(const Vector& supply);
  void set_potentials();
  void run_primal();
  bool run_dual(double tolerance);
  void finish_with_true_marginals();
  void primal_pivot(int row, int column, double reduced_cost);
  void dual_pivot(int leaving);
  void pivot(int leaving, int row, int column, int meet, double mass, double reduced_cost);

  const Costs& costs_;
  PaddedMatrix transposed_;
  bool has_transposed_ = false;
  Vector supply_;  // r and then s
  double tolerance_ = 0;
  std::vector<int> listed_;
  Vector masked_;
};

}  // namespace pwinfer
