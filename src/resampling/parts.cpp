#include "resampling/parts.hpp"

#include "core/watch.hpp"

namespace pwinfer {

Parts::Parts(const Samples& counts)
    : strata{{.single = counts.r.size()}}, copies(counts.r.size(), 2), points_(counts.r.size()) {
  copies << counts.r, counts.s;
}

Parts::Parts(std::vector<Row> rows, Index points) : points_(points) {
  const auto counts = unit_counts(rows);
  const auto crosses = [&](const Row& row) {
    return row.unit != Row::alone && counts[row.unit][0] * counts[row.unit][1] > 0;
  };
  const auto part_of = [&](const Row& row) {
    const bool is_alone = row.unit == Row::alone;
    return std::tuple(row.stratum, crosses(row), row.unit, is_alone ? row.point : row.group,
                      is_alone ? row.weight : 0);
  };
  // The order of the rows then has no effect.
  std::ranges::sort(rows, {}, [&](const Row& row) {
    return std::tuple(part_of(row), row.point, row.weight, row.count);
  });

  copies.setZero(std::ssize(rows), 2);
  totals_.setZero(std::ssize(rows));
  squares_.setZero(std::ssize(rows));
  Index part = -1;
  for (const Row& row : rows) {
    const Row* before = &row == rows.data() ? nullptr : &row - 1;
    if (before == nullptr || before->stratum != row.stratum) {
      strata.push_back({.first = part + 1});
      starts_.push_back(members_.size());
    }
    const bool is_new = before == nullptr || part_of(*before) != part_of(row);
    if (is_new) {
      ++part;
      if (!crosses(row)) ++strata.back().single;
      if (crosses(row) && row.group == 0) ++strata.back().crossing;
    }
    if (is_new || before->point != row.point)
      members_.push_back({row.point, static_cast<std::uint32_t>(part), 0});
    strata.back().weight += row.count * row.weight;
    if (row.unit == Row::alone) {
      copies(part, row.group) += row.count;
      totals_[part] = members_.back().weight = row.weight;
      squares_[part] = row.weight * row.weight;
    } else {
      copies(part, row.group) = 1;
      totals_[part] += row.count * row.weight;
      squares_[part] += row.count * row.weight * row.weight;
      members_.back().weight += row.count * row.weight;
    }
  }
  starts_.push_back(members_.size());
  copies.conservativeResize(part + 1, 2);
  totals_.conservativeResize(part + 1);
  squares_.conservativeResize(part + 1);
  const Vector pooled = copies.rowwise().sum();
  clumping_ = pooled.dot(totals_.cwiseAbs2()) / pooled.dot(squares_);
}

// One stratum needs no scale, and so keeps whole counts, which are faster.
double Parts::scale(const Stratum& stratum, const Eigen::Ref<const Vector>& uses) const {
  if (strata.size() == 1) return 1;
  return stratum.weight / uses.segment(stratum.first, stratum.size())
                              .dot(totals_.segment(stratum.first, stratum.size()));
}

void Parts::spread(const Eigen::Ref<const Vector>& uses, Eigen::Ref<Vector> weights) const {
  heartbeat();
  weights.setZero();
  for (std::size_t h = 0; h < strata.size(); ++h) {
    const double factor = scale(strata[h], uses);
    for (const Member& member : members_of(h))
      weights[member.point] += factor * uses[member.part] * member.weight;
  }
}

Draw Parts::on_points(Draw draw) const {
  if (members_.empty()) return draw;
  return [this, draw = std::move(draw)](Index index, Weights r, Weights s) {
    Matrix uses(copies.rows(), 2);
    draw(index, uses.col(0), uses.col(1));
    spread(uses.col(0), r);
    spread(uses.col(1), s);
  };
}

void Parts::observe(Vector& r, Vector& s) const {
  r.resize(points_);
  s.resize(points_);
  on_points([&](Index /*any*/, Eigen::Ref<Vector> first, Eigen::Ref<Vector> second) {
    first = copies.col(0);
    second = copies.col(1);
  })(0, r, s);
  r = normalized(r);
  s = normalized(s);
}

// Each draw has its own noise, because its groups may be more or less even than the observed ones.
// How alike a unit's rows are is unknown, so the noise is the larger of the two extremes.
void Parts::contrast(const Matrix& uses, Eigen::Ref<Vector> out) const {
  if (members_.empty()) {
    const double n = uses.col(0).sum();
    const double m = uses.col(1).sum();
    out = std::sqrt(m / n / (n + m)) * uses.col(0) - std::sqrt(n / m / (n + m)) * uses.col(1);
    return;
  }
  double if_independent = 0;
  double if_alike = 0;
  out.setZero();
  for (std::size_t h = 0; h < strata.size(); ++h) {
    const auto own = [&](const auto& all) {
      return all.middleRows(strata[h].first, strata[h].size());
    };
    std::array<double, 2> factors{};
    for (const int group : {0, 1}) {
      const auto used = own(uses).col(group);
      const double factor = factors[group] = strata[h].weight / used.dot(own(totals_));
      if_independent += factor * factor * used.dot(own(squares_));
      if_alike += factor * factor * used.dot(own(totals_).cwiseAbs2());
    }
    for (const auto& [point, part, weight] : members_of(h))
      out[point] += (factors[0] * uses(part, 0) - factors[1] * uses(part, 1)) * weight;
  }
  out *= 1 / std::sqrt(std::max(if_independent, if_alike / clumping_));
}

Vector Parts::weights_in(Index group) const {
  if (members_.empty()) return Vector::Ones(copies.rows());
  Vector weights = totals_;
  for (const Stratum& stratum : strata)
    weights.segment(stratum.first, stratum.size()) *= scale(stratum, copies.col(group));
  return weights;
}

}  // namespace pwinfer
