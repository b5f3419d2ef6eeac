#pragma once

#include "pwinfer/types.hpp"

namespace pwinfer {

/// The rows of a product come in multiples of this.
constexpr Index product_rows = 64;

/// out = a b. Eigen's product would be fixed at compile time to the oldest instruction set.
void multiply(const Eigen::Ref<const Eigen::MatrixXf>& a,
              const Eigen::Ref<const Eigen::MatrixXf>& b, Eigen::Ref<Eigen::MatrixXf> out);

}  // namespace pwinfer
