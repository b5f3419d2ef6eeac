#pragma once

#include "core/sort.hpp"

namespace pwinfer {

/// The cells where some column of `mass` or `direction` is not zero.
Order occupied(const Eigen::Ref<const Batch>& mass,
               const Eigen::Ref<const Batch>& direction = Batch());

/// Those rows of a matrix.
Matrix rows_of(const Eigen::Ref<const Matrix>& matrix, const Order& rows);

}  // namespace pwinfer
