#include "core/thinned.hpp"

#include <cmath>
#include <limits>

namespace pwinfer {

Thinned::Thinned(const Vector& all, Index most) {
  const bool keeps_all = (all.array() > 0).count() <= most;
  const double step =
      keeps_all ? std::numeric_limits<double>::min() : all.sum() / static_cast<double>(most);
  double owed = step / 2;
  for (Index i = 0; i < all.size(); ++i) {
    // Most runs of points add up to less than a step.
    constexpr Index run = 16;
    for (; i + run < all.size() && owed + all.segment<run>(i).sum() < step; i += run)
      owed += all.segment<run>(i).sum();
    owed += all[i];
    if (owed < step) continue;
    points.push_back(i);
    weights.push_back(keeps_all ? all[i] : step * std::floor(owed / step));
    owed = keeps_all ? 0 : owed - weights.back();
  }
}

}  // namespace pwinfer
