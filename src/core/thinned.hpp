#pragma once

#include "core/sort.hpp"

namespace pwinfer {

/// At most `most` points that stand for some weights, taken evenly through their order.
struct Thinned {
  Thinned(const Vector& all, Index most);

  Order points;
  std::vector<double> weights;
};

}  // namespace pwinfer
