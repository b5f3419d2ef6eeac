#include "transport/line/counts.hpp"

#include <cmath>

#include "core/memory.hpp"
#include "transport/line/choice.hpp"

namespace pwinfer {
namespace {

// A few units in the last place of the largest count. Only zero itself counts as zero.
constexpr double max_rounding = 1e-13;

}  // namespace

Counts::Counts(Index points, Index samples) : values(points, samples), totals(samples) {
  prepare_pages(values.data(), values.size());
}

std::optional<Counts> Counts::of(const Vector& mass) {
  // Adding 1 to the empty cells skips them with no branch.
  const double least = (mass.array() + (1 - mass.array() * 1e300).max(0)).minCoeff();
  const Index total = std::llround(1 / std::max(least, 1e-15));
  Counts counts(mass.size(), 1);
  const bool fits =
      ranks_suit(mass.size(), total) && counts.set(0, mass, static_cast<double>(total));
  return fits && counts.totals[0] == total ? std::optional(std::move(counts)) : std::nullopt;
}

bool Counts::set(Index column, const Vector& weights, double scale) {
  const auto exact = weights.array() * scale;
  const auto whole = (exact + 0x1.8p52) - 0x1.8p52;
  const double total = whole.sum();
  if (!(total > 0) || (whole - 127.5).abs().maxCoeff() > 127.5 ||
      ((exact - whole).abs() - max_rounding * whole.min(1)).maxCoeff() > 0) {
    return false;
  }
  totals[column] = static_cast<Index>(total);
  values.col(column) = whole.cast<std::uint8_t>();
  return ranks_suit(weights.size(), totals[column]);
}

}  // namespace pwinfer
