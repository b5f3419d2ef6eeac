#pragma once

#include "pwinfer/types.hpp"

namespace pwinfer {

struct Fusion {
  Vector scores;     ///< of each draw; larger is more extreme
  Index leader = 0;  ///< the member that adds most to the first draw's
};

/// One score from several statistics, which have a row for each draw and a column for each member.
/// It treats every row alike, so the first one's rank is an exact p-value.
Fusion fuse(const Matrix& statistics, const Vector& weights);

}  // namespace pwinfer
