#include "inference/warm_start.hpp"

namespace pwinfer {

WarmStart try_warm_start(const Distance& distance, const Vector& r, const Vector& s, Sizes sizes,
                         std::uint64_t seed) {
  std::shared_ptr<const Distance> warm = distance.started_from(r, s);
  if (!warm) return {};
  const auto solved_by = [&](const Distance& method) {
    return finite_sample_law(method, r, s, sizes, 0.0, {pilot_replications, seed});
  };
  // A warm climb stops earlier than a full search, and on a ridge that costs this much.
  constexpr double shortfall = 1e-7;
  const double least = 1 - std::max(shortfall, distance.accuracy());
  const Index misses = (solved_by(*warm).array() < least * solved_by(distance).array()).count();
  return {misses == 0 ? warm : nullptr, misses};
}

}  // namespace pwinfer
