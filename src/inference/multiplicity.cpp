#include "inference/multiplicity.hpp"

#include <algorithm>
#include <numeric>

#include "core/sort.hpp"
#include "core/watch.hpp"

namespace pwinfer {

Vector holm(const Vector& p_values) {
  Vector adjusted(p_values.size());
  const Order order =
      sort_order({p_values.data(), std::size_t(p_values.size())}, span_of(adjusted));
  double largest = 0;
  for (auto left = static_cast<double>(order.size()); const Index i : order)
    adjusted[i] = largest = std::clamp(left-- * p_values[i], largest, 1.0);
  return adjusted;
}

Vector q_values(const Vector& p_values) {
  Vector adjusted(p_values.size());
  const Order order =
      sort_order({p_values.data(), std::size_t(p_values.size())}, span_of(adjusted));
  double least = 1;
  for (Index rank = adjusted.size(); rank > 0; --rank) {
    const Index i = order[rank - 1];
    adjusted[i] = least = std::min(
        least, p_values[i] * static_cast<double>(order.size()) / static_cast<double>(rank));
  }
  return adjusted;
}

StepDown::StepDown(const Eigen::ArrayXf& observed, float accuracy)
    : order(observed.size()), tallies(Matrix::Zero(observed.size(), 2)) {
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](Index j) { return observed[j]; });
  for (const Index j : order) thresholds_.push_back(observed[j] * (1 - accuracy));
}

void StepDown::add(const Eigen::Ref<const Eigen::ArrayXXf>& draws) {
  Matrix values = draws.cast<double>();
  const std::span all(values.data(), values.size());
  sort_values(all);
  Eigen::ArrayXf largest = Eigen::ArrayXf::Zero(draws.rows());
  for (Index rank = std::ssize(order) - 1; rank >= 0; --rank) {
    heartbeat();
    largest = largest.max(draws.col(order[rank]));
    tallies(rank, 0) += static_cast<double>((largest >= thresholds_[rank]).count());
    tallies(rank, 1) +=
        static_cast<double>(all.end() - std::ranges::lower_bound(all, thresholds_[rank]));
  }
}

// The observed statistics count as one more draw.
Matrix StepDown::adjusted(Index draws) const {
  const Index size = std::ssize(order);
  Matrix values(size, 2);
  for (Index rank = 0; rank < size; ++rank) {
    values(rank, 0) = std::max(1 + tallies(rank, 0), rank > 0 ? values(rank - 1, 0) : 0);
    values(rank, 1) = 1 + tallies(rank, 1) / static_cast<double>(rank + 1);
  }
  for (Index rank = size - 2; rank >= 0; --rank)
    values(rank, 1) = std::min(values(rank, 1), values(rank + 1, 1));
  return values / static_cast<double>(draws + 1);
}

}  // namespace pwinfer
