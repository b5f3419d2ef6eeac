// Differences that only rounding made, and differences that rounding would hide.
#pragma once

#include <string>

#include "core/sample_view.hpp"
#include "pwinfer/error.hpp"

namespace pwinfer {

/// Makes each coordinate that varies only by rounding constant. Returns whether there was one.
bool remove_rounding_noise(Matrix& points);

/// Whether that could change anything, by a test that reads no point.
bool may_have_rounding_noise(const PointList& points);

/// One coordinate is so large that projections lose another, and with it the distance.
class SwampedColumn : public InputError {
 public:
  SwampedColumn(Index large_column, Index small_column);

  static std::string message(const std::string& large_name, const std::string& small_name);

  Index large;
  Index small;
};

/// Throws a SwampedColumn if rounding in the projections could be a visible part of `value`. The
/// samples' weights must be normalised.
void require_digits(const SampleView& samples, double value);

}  // namespace pwinfer
