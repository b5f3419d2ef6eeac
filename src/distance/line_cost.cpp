#include "distance/frame_cost.hpp"
#include "transport/line_problems.hpp"

namespace pwinfer {

LineCost::LineCost(const Vector& r, const Vector& s, double p)
    : r_(r), s_(s), p_(p), supports_{occupied(r_), occupied(s_)} {
  const std::size_t most = supports_[0].size() + supports_[1].size();
  sources_.resize(most);
  targets_.resize(most);
  masses_.resize(static_cast<Index>(most));
  pulls_.resize(static_cast<Index>(most));
}

void LineCost::plan(const Eigen::Ref<const Vector>& positions) {
  std::array<Order, 2> points;
  for (int side = 0; side < 2; ++side) {
    const Order& support = supports_[side];
    const double* mass = (side == 0 ? r_ : s_).data();
    Vector& own = scratch_[side];
    Vector& levels = scratch_[2 + side];
    own.resize(std::ssize(support));
    levels.resize(own.size());
    for (Index i = 0; i < own.size(); ++i) own[i] = positions[support[i]];
    points[side] = sort_order(span_of(own), span_of(levels));
    double level = 0;
    for (Index i = 0; i < own.size(); ++i) {
      points[side][i] = support[points[side][i]];
      levels[i] = level += mass[points[side][i]];
    }
  }

  // Tied sums advance together, so that rounding moves no sliver of mass.
  const double tolerance = tie_tolerance(r_.size());
  const Vector& f = scratch_[2];
  const Vector& g = scratch_[3];
  double done = 0;
  Index count = 0;
  for (Index i = 0, j = 0; i < f.size() && j < g.size(); ++count) {
    const double level = std::min(f[i], g[j]);
    const double lead = f[i] - g[j];
    sources_[count] = points[0][i];
    targets_[count] = points[1][j];
    masses_[count] = std::max(level - done, 0.0);
    done = level;
    i += static_cast<Index>(lead <= tolerance);
    j += static_cast<Index>(lead >= -tolerance);
  }
  moves_ = count;
}

double LineCost::plan_value(const Eigen::Ref<const Vector>& positions) {
  auto pulls = pulls_.head(moves_);
  const auto masses = masses_.head(moves_);
  for (Index i = 0; i < moves_; ++i)
    pulls[i] = masses[i] > 0 ? positions[sources_[i]] - positions[targets_[i]] : 0;
  const double longest = pulls.abs().maxCoeff();
  if (longest < 1e-300) return 0;
  pulls *= 1 / longest;
  double cost = 0;
  if (p_ == 2) {
    cost = (masses * pulls.square()).sum();
    pulls *= masses;
  } else {
    for (Index i = 0; i < moves_; ++i) {
      const double pull =
          masses[i] * (p_ == 1 ? std::copysign(1, pulls[i]) : signed_power(pulls[i], p_ - 1));
      cost += pull * std::exchange(pulls[i], pull);
    }
  }
  const double root = signed_power(cost, 1 / p_);
  pulls *= root / cost;
  return longest * root;
}

double LineCost::value(const Projections& points, double /*tolerance*/, Matrix* gradient) {
  plan(points.col(0));
  const double result = plan_value(points.col(0));
  if (gradient == nullptr) return result;
  gradient->setZero(points.rows(), 1);
  for (Index i = 0; i < moves_; ++i) {
    (*gradient)(sources_[i], 0) += pulls_[i];
    (*gradient)(targets_[i], 0) -= pulls_[i];
  }
  return result;
}

Vector LineCost::derivatives(const Projections& points, const Batch& g, const Batch& h) {
  const LineProblems problems(p_, r_, s_, g, h);
  Line line(points, Vector::Ones(1));
  if (problems.needs_tables()) LineProblems::prepare(line, p_);
  std::vector<PowerSum> sums(g.cols());
  problems.solve({&line, 1}, sums);
  return roots_of(sums, p_);
}

}  // namespace pwinfer
