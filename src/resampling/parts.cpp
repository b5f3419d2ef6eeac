#include "resampling/parts.hpp"

#include "core/watch.hpp"

namespace pwinfer {

Parts::Parts(const Samples& counts)
    : strata{{.single = counts.r.size()}}, copies(counts.r.size(), 2) {
  copies << counts.r, counts.s;
}

Parts::Parts(std::vector<Row> rows) {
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
    } else {
      copies(part, row.group) = 1;
      totals_[part] += row.count * row.weight;
      members_.back().weight += row.count * row.weight;
    }
  }
  starts_.push_back(members_.size());
  copies.conservativeResize(part + 1, 2);
  totals_.conservativeResize(part + 1);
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
    for (const Member& member :
         std::span(members_).subspan(starts_[h], starts_[h + 1] - starts_[h]))
      weights[member.point] += factor * uses[member.part] * member.weight;
  }
}

void Parts::observe(Weights r, Weights s) const {
  draw(
      [&](Eigen::Ref<Vector> first, Eigen::Ref<Vector> second) {
        first = copies.col(0);
        second = copies.col(1);
      },
      r, s);
}

Vector Parts::weights_in(Index group) const {
  if (starts_.empty()) return Vector::Ones(copies.rows());
  Vector weights = totals_;
  for (const Stratum& stratum : strata)
    weights.segment(stratum.first, stratum.size()) *= scale(stratum, copies.col(group));
  return weights;
}

}  // namespace pwinfer
