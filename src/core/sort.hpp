#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pwinfer/types.hpp"

namespace pwinfer {

using Order = std::vector<std::uint32_t>;

/// Sorts in place, with SIMD.
void sort_values(std::span<double> values);

Vector sorted(Vector values);

/// The indices of `values` in ascending order, which it writes to `sorted`. Ties are broken in
/// the same way on every call. Passing an earlier result saves its allocation.
Order sort_order(std::span<const double> values, std::span<double> sorted, Order order = {});

inline std::span<double> span_of(Vector& v) {
  return {v.data(), static_cast<std::size_t>(v.size())};
}

inline std::span<const double> column_of(const Matrix& m, Index j) {
  return {m.col(j).data(), static_cast<std::size_t>(m.rows())};
}

inline std::span<double> column_of(Matrix& m, Index j) {
  return {m.col(j).data(), static_cast<std::size_t>(m.rows())};
}

}  // namespace pwinfer
