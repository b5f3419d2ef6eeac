#include "resampling/parts.hpp"

#include <utility>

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

  struct Member {
    std::uint32_t point;
    std::uint32_t part;
    double weight;
  };
  std::vector<Member> members;
  copies.setZero(std::ssize(rows), 2);
  totals_.setZero(std::ssize(rows));
  squares_.setZero(std::ssize(rows));
  Index part = -1;
  for (const Row& row : rows) {
    const Row* before = &row == rows.data() ? nullptr : &row - 1;
    if (before == nullptr || before->stratum != row.stratum) strata.push_back({.first = part + 1});
    const bool is_new = before == nullptr || part_of(*before) != part_of(row);
    if (is_new) {
      ++part;
      if (!crosses(row)) ++strata.back().single;
      if (crosses(row) && row.group == 0) ++strata.back().crossing;
    }
    if (is_new || before->point != row.point)
      members.push_back({row.point, static_cast<std::uint32_t>(part), 0});
    strata.back().weight += row.count * row.weight;
    if (row.unit == Row::alone) {
      copies(part, row.group) += row.count;
      totals_[part] = members.back().weight = row.weight;
      squares_[part] = row.weight * row.weight;
    } else {
      copies(part, row.group) = 1;
      totals_[part] += row.count * row.weight;
      squares_[part] += row.count * row.weight * row.weight;
      members.back().weight += row.count * row.weight;
    }
  }
  std::ranges::sort(members, {}, [](const Member& member) {
    return std::uint64_t{member.point} << 32U | member.part;
  });
  for (const Member& member : members) members_.add(member.point, member.part, member.weight);
  copies.conservativeResize(part + 1, 2);
  totals_.conservativeResize(part + 1);
  squares_.conservativeResize(part + 1);
  set_clumping();
}

void Parts::set_clumping() {
  const Vector pooled = copies.rowwise().sum();
  clumping_ = pooled.dot(totals_.cwiseAbs2()) / pooled.dot(squares_);
}

Parts Parts::regrouped(std::span<const Fate> fates, std::vector<Stratum> new_strata,
                       Matrix new_copies) const {
  Parts result;
  result.strata = std::move(new_strata);
  result.copies = std::move(new_copies);
  result.points_ = points_;
  result.totals_ = result.squares_ = Vector::Zero(result.size());
  Order starts(size() + 1);
  for (Index part = 0; part < size(); ++part)
    starts[part + 1] = starts[part] + static_cast<std::uint32_t>(copies.row(part).sum());
  result.members_.reserve(std::ssize(fates));
  // One point's weight in the new parts, and which of those have any.
  Vector weights = Vector::Zero(result.size());
  Order filled;
  std::uint32_t current = 0;
  const auto finish_point = [&] {
    for (const std::uint32_t part : filled)
      result.members_.add(current, part, std::exchange(weights[part], 0));
    filled.clear();
  };
  const auto move = [&](std::uint32_t point, std::uint32_t old_part, double old_weight) {
    if (point != current) finish_point();
    current = point;
    for (std::uint32_t copy = starts[old_part]; copy < starts[old_part + 1]; ++copy) {
      const auto [part, factor] = fates[copy];
      if (part == Fate::dropped) continue;
      if (weights[part] == 0) filled.push_back(part);
      const double weight = factor * old_weight;
      weights[part] += weight;
      result.totals_[part] += weight;
      result.squares_[part] += weight * weight;
    }
  };
  members_.for_each(move);
  for (std::uint32_t i = 0; are_points() && i < points_; ++i) move(i, i, 1);
  finish_point();
  for (Stratum& stratum : result.strata)
    stratum.weight = result.totals_.segment(stratum.first, stratum.size()).sum();
  result.set_clumping();
  return result;
}

// One stratum needs no scale, and so keeps whole counts, which are faster.
void Parts::balance(Eigen::Ref<Vector> uses) const {
  if (strata.size() == 1) return;
  for (const Stratum& stratum : strata) {
    auto own = uses.segment(stratum.first, stratum.size());
    own *= stratum.weight / own.dot(totals_.segment(stratum.first, stratum.size()));
  }
}

void Parts::spread(const Eigen::Ref<const Vector>& uses, Eigen::Ref<Vector> weights) const {
  heartbeat();
  weights.setZero();
  members_.for_each(
      [&](Index point, Index part, double weight) { weights[point] += uses[part] * weight; });
}

Draw Parts::on_points(Draw draw) const {
  if (are_points()) return draw;
  return [this, draw = std::move(draw)](Index index, Weights r, Weights s) {
    Matrix uses(size(), 2);
    draw(index, uses.col(0), uses.col(1));
    for (const int group : {0, 1}) {
      balance(uses.col(group));
      spread(uses.col(group), group == 0 ? r : s);
    }
  };
}

Draw Parts::unmoved() const {
  return [this](Index /*any*/, Eigen::Ref<Vector> first, Eigen::Ref<Vector> second) {
    first = copies.col(0);
    second = copies.col(1);
  };
}

void Parts::observe(Vector& r, Vector& s) const {
  r.resize(points_);
  s.resize(points_);
  on_points(unmoved())(0, r, s);
  r = normalized(r);
  s = normalized(s);
}

// Each draw has its own noise, because its groups may be more or less even than the observed ones.
// How alike a unit's rows are is unknown, so the noise is the larger of the two extremes.
void Parts::contrast(const Matrix& uses, Eigen::Ref<Vector> out) const {
  if (are_points()) {
    const double n = uses.col(0).sum();
    const double m = uses.col(1).sum();
    out = std::sqrt(m / n / (n + m)) * uses.col(0) - std::sqrt(n / m / (n + m)) * uses.col(1);
    return;
  }
  double if_independent = 0;
  double if_alike = 0;
  for (const Stratum& stratum : strata) {
    const auto own = [&](auto& all) { return all.middleRows(stratum.first, stratum.size()); };
    std::array<double, 2> factors{};
    for (const int group : {0, 1}) {
      const auto used = own(uses).col(group);
      const double factor = factors[group] = stratum.weight / used.dot(own(totals_));
      if_independent += factor * factor * used.dot(own(squares_));
      if_alike += factor * factor * used.dot(own(totals_).cwiseAbs2());
    }
    own(out) = factors[0] * own(uses).col(0) - factors[1] * own(uses).col(1);
  }
  out *= 1 / std::sqrt(std::max(if_independent, if_alike / clumping_));
}

Matrix Parts::tally(std::span<const std::uint8_t> cell_of, Index cells) const {
  heartbeat();
  Matrix table = Matrix::Zero(size(), cells);
  members_.for_each(
      [&](Index point, Index part, double weight) { table(part, cell_of[point]) += weight; });
  return table;
}

Vector Parts::shares_in(Index group) const {
  Vector weights = Vector::Ones(size());
  if (!are_points()) {
    Vector uses = copies.col(group);
    balance(uses);
    weights = totals_.cwiseProduct(uses).cwiseQuotient(copies.col(group).cwiseMax(1));
  }
  return weights / weights.dot(copies.col(group));
}

double Parts::effective_units(Index group) const {
  return 1 / shares_in(group).cwiseAbs2().dot(copies.col(group));
}

Vector Parts::sums_of(const Vector& values) const {
  if (are_points()) return values;
  Vector sums = Vector::Zero(size());
  members_.for_each(
      [&](Index point, Index part, double weight) { sums[part] += weight * values[point]; });
  return sums;
}

}  // namespace pwinfer
