#include "transport/exact/simplex.hpp"

#include <cmath>
#include <numbers>

#include "core/watch.hpp"
#include "pwinfer/error.hpp"
#include "transport/exact/pricing.hpp"
#include "transport/ties.hpp"

namespace pwinfer {
namespace {

[[noreturn]] void give_up() {
  throw SolverError("the network simplex reached its limit of pivots");
}

// Numbers in [0, 1) with no small linear relation between them.
double scattered(Index i) {
  const double x = std::sqrt(static_cast<double>(i) + std::numbers::pi) * 1e4;
  return x - std::floor(x);
}

}  // namespace

void NetworkSimplex::set_marginals(const Vector& r, const Vector& s) {
  supply_.resize(r.size() + s.size());
  supply_ << r, s;
  tolerance_ = tie_tolerance(supply_.size());
}

// No part of these balances exactly, so every primal pivot moves mass and none can cycle.
Vector NetworkSimplex::perturbed_supply() const {
  Vector supply = supply_;
  const double size = 1e-6 / static_cast<double>(supply.size());
  for (Index i = 0; i < supply.size(); ++i) supply[i] += size * (1 + scattered(i));
  auto demand = supply.tail(costs_.columns());
  demand *= supply.head(rows()).sum() / demand.sum();
  return supply;
}

void NetworkSimplex::solve(const Vector& r, const Vector& s) {
  set_marginals(r, s);
  has_transposed_ = false;
  const Vector supply = perturbed_supply();
  build_greedy_basis(supply);
  set_flows(supply);
  run_primal();
  finish_with_true_marginals();
}

void NetworkSimplex::reprice() {
  has_transposed_ = false;
  set_flows(perturbed_supply());
  // The last dual pivots may have left a basis that the perturbed masses do not fit.
  if (std::ranges::min(basis.tree.flow) < 0) {
    return solve(Vector(supply_.head(rows())), Vector(supply_.tail(costs_.columns())));
  }
  run_primal();
  finish_with_true_marginals();
}

void NetworkSimplex::finish_with_true_marginals() {
  set_flows(supply_);
  if (!run_dual(tolerance_)) give_up();
  set_flows(supply_);
}

void NetworkSimplex::resolve(const Vector& r, const Vector& s) {
  set_marginals(r, s);
  set_flows(supply_);
  if (!run_dual(tolerance_)) return solve(r, s);
  set_flows(supply_);
}

// Arcs with mass can give up any small amount, so they stay. The rest must carry the direction.
double NetworkSimplex::slope(const Vector& g, const Vector& h) {
  Vector direction(supply_.size());
  direction << g, h;
  const std::vector<double> masses = basis.tree.flow;
  set_flows(direction);
  for (std::size_t node = 0; node < masses.size(); ++node) {
    if (masses[node] > tolerance_) basis.tree.flow[node] = HUGE_VAL;
  }
  if (!run_dual(tolerance_ * direction.lpNorm<1>())) give_up();
  set_flows(direction);
  double total = 0;
  for (int node = 1; node < basis.tree.nodes(); ++node) {
    const auto [i, j] = arc_above(node);
    total += basis.tree.flow[node] * costs_(i, j);
  }
  set_flows(supply_);
  return total;
}

double NetworkSimplex::cost() const {
  double total = 0;
  for_each_arc([&](int i, int j, double mass) { total += mass * costs_(i, j); });
  return total;
}

// Each row in turn fills its cheapest open columns. Every arc closes one node, so they form a tree.
void NetworkSimplex::build_greedy_basis(Vector left) {
  Index open = costs_.columns();
  masked_.setConstant(costs_.stride(), -HUGE_VAL);
  masked_.head(open).setZero();
  std::vector<SpanningTree::Arc> arcs;
  for (int row = 0; row < rows() && open > 0;) {
    if (row % 64 == 0) heartbeat();
    const int j = cheapest_in_row(costs_.row(row), masked_.data(), costs_.stride()).column;
    const int column = rows() + j;
    arcs.emplace_back(row, column);
    if (row + 1 < rows() && (open == 1 || left[row] < left[column])) {
      left[column] -= left[row++];
    } else {
      left[row] -= left[column];
      masked_[j] = -HUGE_VAL;
      --open;
    }
  }
  basis.tree.build(static_cast<int>(left.size()), arcs);
}

void NetworkSimplex::set_flows(const Vector& supply) {
  SpanningTree& tree = basis.tree;
  tree.flow.assign(supply.begin(), supply.end());
  for (int i = tree.nodes() - 1; i > 0; --i)
    tree.flow[tree.parent[tree.order[i]]] -= tree.flow[tree.order[i]];
  tree.flow[0] = 0;
}

void NetworkSimplex::set_potentials() {
  basis.u.setZero(rows());
  basis.v.setConstant(costs_.stride(), -HUGE_VAL);
  for (const int node : std::span(basis.tree.order).subspan(1)) {
    const auto [i, j] = arc_above(node);
    if (node < rows()) {
      basis.u[i] = costs_(i, j) - basis.v[j];
    } else {
      basis.v[j] = costs_(i, j) - basis.u[i];
    }
  }
}

void NetworkSimplex::run_primal() {
  Index budget = pivots_per_node * basis.tree.nodes();
  double noise = 0;
  // Costs that outgrow the cache are slow to scan, so each scan leaves a shortlist for three more
  // sweeps. Their pivots are dear too, so it pays to choose among several rows.
  const bool is_large = rows() * costs_.stride() > 1 << 19;
  const Index block = is_large ? 4 : 1;
  const auto sweep = [&](auto cheapest) {
    const Index before = budget;
    for (int first = 0; first < rows(); first += block) {
      if (first % 64 == 0) heartbeat();
      Cheapest best{0, -noise};
      int best_row = -1;
      for (int row = first; row < std::min<Index>(first + block, rows()); ++row) {
        const auto [j, cost] = cheapest(row);
        if (cost - basis.u[row] >= best.reduced_cost || basis.tree.parent[row] == rows() + j ||
            basis.tree.parent[rows() + j] == row)
          continue;
        best = {j, cost - basis.u[row]};
        best_row = row;
      }
      if (best_row < 0) continue;
      if (--budget < 0) give_up();
      primal_pivot(best_row, rows() + best.column, best.reduced_cost);
    }
    return budget < before;
  };
  std::vector<Shortlist> shortlists(is_large ? rows() : 0);
  const auto in_full = [&](int row) {
    return cheapest_in_row(costs_.row(row), basis.v.data(), costs_.stride(),
                           is_large ? &shortlists[row] : nullptr);
  };
  const auto in_short = [&](int row) { return cheapest_in(shortlists[row], basis.v.data()); };
  for (;;) {
    // Each round starts from fresh potentials, so the last one proves optimality without drift.
    set_potentials();
    noise = 4e-15 * std::max(costs_.largest, basis.u.lpNorm<Eigen::Infinity>());
    if (!sweep(in_full)) return;
    for (int again = 0; is_large && again < 3 && sweep(in_short); ++again) {
    }
  }
}

// Round the cycle, mass leaves the arcs above rows on the row's side, and above columns on the
// other.
void NetworkSimplex::primal_pivot(int row, int column, double reduced_cost) {
  const SpanningTree& tree = basis.tree;
  const int meet = tree.apex(row, column);
  int leaving = -1;
  double mass = HUGE_VAL;
  for (int node : {row, column}) {
    for (; node != meet; node = tree.parent[node]) {
      leaving = tree.flow[node] < mass ? node : leaving;
      mass = std::min(mass, tree.flow[node]);
      if ((node = tree.parent[node]) == meet) break;
    }
  }
  pivot(leaving, row, column, meet, mass, reduced_cost);
}

bool NetworkSimplex::run_dual(double tolerance) {
  const SpanningTree& tree = basis.tree;
  const int nodes = tree.nodes();
  for (Index count = 0; count <= pivots_per_node * nodes / 20; ++count) {
    if (count % 16 == 0) heartbeat();
    // The steepest edge: a tree arc's norm is the size of the smaller side of its cut.
    // Ties in the costs could make that rule cycle, so a long run picks at random.
    const bool is_long = count > 10 * Index{nodes};
    int leaving = -1;
    double steepest = 0;
    listed_.resize(nodes);
    int negative = 0;
    for (int node = 1; node < nodes; ++node) {
      listed_[negative] = node;
      negative += static_cast<int>(tree.flow[node] < -tolerance);
    }
    if (negative == 0) return true;
    for (const int node : std::span(listed_).first(negative)) {
      const double merit = is_long ? 1 + scattered(count + node)
                                   : tree.flow[node] * tree.flow[node] /
                                         std::min(tree.size[node], nodes - tree.size[node]);
      leaving = merit >= steepest ? node : leaving;
      steepest = std::max(steepest, merit);
    }
    dual_pivot(leaving);
  }
  return false;
}

// The side of the leaving arc's row lacks mass. The cheapest arc into its columns enters.
void NetworkSimplex::dual_pivot(int leaving) {
  const SpanningTree& tree = basis.tree;
  const int n = rows();
  // Scan the few lines on the smaller side of the cut against all those on the other.
  const bool inside = 2 * tree.size[leaving] <= tree.nodes();
  const bool by_rows = (leaving >= n) == inside;
  if (!by_rows && !has_transposed_) {
    transposed_.resize(costs_.columns(), n);
    for (Index j = 0; j < costs_.columns(); ++j) {
      for (Index i = 0; i < padded(n); ++i)
        transposed_.row(j)[i] = costs_(std::min<Index>(i, n - 1), j);
    }
    has_transposed_ = true;
  }
  const PaddedMatrix& lines = by_rows ? static_cast<const PaddedMatrix&>(costs_) : transposed_;
  const Vector& offsets = by_rows ? basis.u : basis.v;
  const Vector& others = by_rows ? basis.v : basis.u;
  const Index width = lines.columns();
  masked_.resize(padded(std::max<Index>(n, costs_.columns())) + 1);
  masked_.head(width) = others.head(width);
  masked_.segment(width, lines.stride() - width).setConstant(-HUGE_VAL);
  int count = 0;
  const auto take = [&](std::span<const int> nodes) {
    for (const int node : nodes) {
      const int index = node < n ? node : node - n;
      const bool is_line = (node < n) == by_rows;
      listed_[count] = index;
      count += static_cast<int>(is_line);
      masked_[is_line ? masked_.size() - 1 : index] = -HUGE_VAL;
    }
  };
  if (inside) {
    take(tree.subtree(leaving));
  } else {
    take(std::span(tree.order).first(tree.position[leaving]));
    take(std::span(tree.order).subspan(tree.position[leaving] + tree.size[leaving]));
  }

  const std::span candidates = std::span(listed_).first(count);
  const Cheapest best = cheapest_in_rows(lines, candidates, offsets.data(), masked_.data());
  if (best.reduced_cost == HUGE_VAL) {
    // No arc can bring the mass, so the deficit is only the rounding in the totals.
    basis.tree.flow[leaving] = 0;
    return;
  }
  const int line =
      std::ranges::min(candidates, {}, [&](int i) { return lines(i, best.column) - offsets[i]; });
  const int row = by_rows ? line : best.column;
  const int column = n + (by_rows ? best.column : line);
  pivot(leaving, row, column, tree.apex(row, column), -tree.flow[leaving], best.reduced_cost);
}

void NetworkSimplex::pivot(int leaving, int row, int column, int meet, double mass,
                           double reduced_cost) {
  SpanningTree& tree = basis.tree;
  for (int node : {row, column}) {
    for (double change = -mass; node != meet; node = tree.parent[node], change = -change)
      tree.flow[node] += change;
  }
  const int n = rows();
  const bool has_row = tree.contains(leaving, row);
  const auto shift = [&](std::span<const int> nodes, double change) {
    const std::array<double*, 2> potentials{basis.u.data(), basis.v.data()};
    const std::array<double, 2> changes{change, -change};
    for (const int node : nodes) {
      const int side = static_cast<int>(node >= n);
      potentials[side][node - side * n] += changes[side];
    }
  };
  const double change = has_row ? reduced_cost : -reduced_cost;
  if (2 * tree.size[leaving] <= tree.nodes()) {
    shift(tree.subtree(leaving), change);
  } else {
    shift(std::span(tree.order).first(tree.position[leaving]), -change);
    shift(std::span(tree.order).subspan(tree.position[leaving] + tree.size[leaving]), -change);
  }
  tree.rehang(leaving, has_row ? row : column, has_row ? column : row, meet, mass);
}

}  // namespace pwinfer
