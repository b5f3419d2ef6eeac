#pragma once

#include "core/sort.hpp"

namespace pwinfer {

/// The weight that each part has at each point, in the order of the points. Where every point is
/// one row, that takes a quarter of the memory, and passes over it are that much faster.
class Members {
 public:
  [[nodiscard]] Index size() const { return std::ssize(parts_); }

  void reserve(Index size) { parts_.reserve(size); }

  /// Points must come in order.
  void add(std::uint32_t point, std::uint32_t part, double weight) {
    if (is_simple_ && (point != parts_.size() || weight != 1)) spell_out();
    parts_.push_back(part);
    if (is_simple_) return;
    points_.push_back(point);
    weights_.push_back(weight);
  }

  /// Calls `use(point, part, weight)` for each.
  template <class Use>
  void for_each(Use use) const {
    const std::uint32_t* parts = parts_.data();
    const auto count = static_cast<std::uint32_t>(parts_.size());
    if (is_simple_) {
      for (std::uint32_t i = 0; i < count; ++i) use(i, parts[i], 1.0);
    } else {
      for (std::uint32_t i = 0; i < count; ++i) use(points_[i], parts[i], weights_[i]);
    }
  }

 private:
  void spell_out() {
    is_simple_ = false;
    points_.reserve(parts_.capacity());
    weights_.reserve(parts_.capacity());
    for (std::uint32_t i = 0; i < parts_.size(); ++i) points_.push_back(i);
    weights_.assign(parts_.size(), 1);
  }

  bool is_simple_ = true;
  Order parts_;
  Order points_;
  std::vector<double> weights_;
};

}  // namespace pwinfer
