#include "transport/exact/problems.hpp"

#include "transport/exact/closure.hpp"
#include "transport/exact/transport.hpp"

namespace pwinfer {

ExactProblems::ExactProblems(double p, const Batch& r, const Batch& s, const Batch& g,
                             const Batch& h)
    : p_(p),
      rows_(occupied(r, g)),
      columns_(occupied(s, h)),
      r_(rows_of(r, rows_)),
      s_(rows_of(s, columns_)),
      g_(rows_of(g, rows_)),
      h_(rows_of(h, columns_)) {
  const auto filled = static_cast<double>((r_.array() > 0).count() + (s_.array() > 0).count());
  shares_cells_ = g.size() > 0 || filled > 0.6 * static_cast<double>(r_.size() + s_.size());
}

Vector ExactProblems::roots(const Eigen::Ref<const Matrix>& points) const {
  std::vector<PowerSum> sums(count());
  solve(points, sums);
  return roots_of(sums, p_);
}

void ExactProblems::solve(const Eigen::Ref<const Matrix>& points, std::span<PowerSum> sums) const {
  const Matrix x = rows_of(points, rows_);
  const bool is_null =
      g_.size() > 0 && r_.cols() == 1 && rows_ == columns_ && r_ == s_ && r_.minCoeff() > 0;
  // The shortest paths take N^3 steps, which only a batch on a small space repays.
  if (is_null && (p_ == 1 || x.rows() <= 16 * count()))
    return add_null_slopes(x, p_, g_ - h_, sums);
  const Matrix y = rows_of(points, columns_);
  ExactTransport transport(p_);
  if (!shares_cells_) {
    for (Index b = 0; b < count(); ++b) {
      const Order rows = occupied(r_.col(b));
      const Order columns = occupied(s_.col(b));
      sums[b].add(transport.solve(rows_of(x, rows), rows_of(y, columns), rows_of(r_.col(b), rows),
                                  rows_of(s_.col(b), columns)),
                  p_);
    }
    return;
  }
  PowerSum cost = transport.solve(x, y, r_.rowwise().mean(), s_.rowwise().mean());
  for (Index b = 0; b < count(); ++b) {
    if (r_.cols() > 1) cost = transport.resolve(r_.col(b), s_.col(b));
    sums[b].add(g_.size() > 0 ? transport.slope(g_.col(b), h_.col(b)) : cost, p_);
  }
}

}  // namespace pwinfer
