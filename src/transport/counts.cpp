#include "transport/counts.hpp"

#include <cmath>

namespace pwinfer {
namespace {

// Ranks are found in doubles, which are sure to round the right way up to this total.
constexpr Index max_total = Index{1} << 25;

// `count(i, b)` must be a whole number to within rounding, and each column must sum to the total.
template <class Count>
std::optional<Counts> whole_counts(Index rows, Index columns, Index total, Count count) {
  Counts counts{{rows, columns}, total};
  for (Index b = 0; b < columns; ++b) {
    std::uint8_t* out = counts.values.col(b).data();
    Index sum = 0;
    for (Index i = 0; i < rows; ++i) {
      const double exact = count(i, b);
      const double whole = (exact + 0x1.8p52) - 0x1.8p52;
      if (std::abs(exact - whole) > 1e-13 || std::abs(whole - 127.5) > 127.5) return std::nullopt;
      sum += out[i] = static_cast<std::uint8_t>(whole);
    }
    if (sum != total) return std::nullopt;
  }
  bool is_one_sample = true;
  for (Index b = 1; b < columns && is_one_sample; ++b) {
    is_one_sample = counts.values.col(b) == counts.values.col(0);
  }
  if (is_one_sample) counts.values.conservativeResize(rows, 1);
  return counts;
}

}  // namespace

std::optional<Counts> Counts::of(const Eigen::Ref<const Batch>& mass) {
  // Adding 1 to the empty cells skips them with no branch.
  const auto first = mass.col(0).array();
  const double least = (first + (1 - first * 1e300).max(0)).minCoeff();
  const double total = std::round(1 / least);
  if (total > static_cast<double>(std::min(4 * mass.rows(), max_total))) return std::nullopt;
  return whole_counts(mass.rows(), mass.cols(), static_cast<Index>(total),
                      [&](Index i, Index b) { return mass(i, b) * total; });
}

std::optional<Counts> Counts::moved_by(const Batch& direction) const {
  const auto size = static_cast<double>(total);
  // A direction as short as rounding would be lost.
  if (direction.colwise().maxCoeff().minCoeff() * size < 0.5) return std::nullopt;
  return whole_counts(values.rows(), direction.cols(), total,
                      [&](Index i, Index b) { return column(b)[i] + direction(i, b) * size; });
}

}  // namespace pwinfer
