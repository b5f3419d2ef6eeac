#include "transport/line/counts.hpp"

#include <cmath>

#include "core/memory.hpp"
#include "transport/line/choice.hpp"

namespace pwinfer {

std::optional<Counts> Counts::with_room(Index points, Index total, Index samples) {
  if (!ranks_suit(points, total)) return std::nullopt;
  Counts counts{Bytes(points, samples), total};
  prepare_pages(counts.values.data(), counts.values.size());
  return counts;
}

std::optional<Counts> Counts::of(const Vector& mass) {
  // Adding 1 to the empty cells skips them with no branch.
  const double least = (mass.array() + (1 - mass.array() * 1e300).max(0)).minCoeff();
  const Index total = std::llround(1 / std::max(least, 1e-15));
  std::optional<Counts> counts = with_room(mass.size(), total, 1);
  return counts && counts->set(0, mass, static_cast<double>(total)) ? counts : std::nullopt;
}

bool Counts::set(Index column, const Vector& weights, double scale) {
  const auto exact = weights.array() * scale;
  const auto whole = (exact + 0x1.8p52) - 0x1.8p52;
  if ((whole - 127.5).abs().maxCoeff() > 127.5 || (exact - whole).abs().maxCoeff() > 1e-13 ||
      whole.sum() != static_cast<double>(total)) {
    return false;
  }
  values.col(column) = whole.cast<std::uint8_t>();
  return true;
}

}  // namespace pwinfer
