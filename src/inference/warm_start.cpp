#include "inference/warm_start.hpp"

namespace pwinfer {

WarmStart try_warm_start(const Distance& distance, const Vector& r, const Vector& s, Sizes sizes,
                         std::uint64_t seed) {
  std::shared_ptr<const Distance> warm = distance.started_from(r, s);
  if (!warm) return {};
  const auto solved_by = [&](const Distance& method) {
    return finite_sample_law(method, r, s, sizes, 0.0, {pilot_replications, seed});
  };
  const Index misses =
      (solved_by(*warm).array() < (1 - 1e-7) * solved_by(distance).array()).count();
  return {misses == 0 ? warm : nullptr, misses};
}

}  // namespace pwinfer
