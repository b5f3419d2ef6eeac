#include "core/rounding.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pwinfer {
namespace {

// Spreadsheets keep 15 digits, and a few sums lose about as much.
constexpr double rounding_error = 1e-14;

// A projection is off by 1e-16 of its largest term. This leaves a distance six digits.
constexpr double least_share = 1e-10;

// Whole numbers are exact, however large.
bool varies_by_rounding(const Eigen::Ref<const Vector>& column) {
  const double low = column.minCoeff();
  const double high = column.maxCoeff();
  const auto is_near = [&](double a, double b) {
    return std::abs(a - b) <= rounding_error * std::abs(low);
  };
  if (low == high || (low == std::floor(low) && high == std::floor(high))) return false;
  if (is_near(low, high)) return true;
  const double single = static_cast<float>(low);
  const bool is_float_copy = single == static_cast<float>(high) && single != std::floor(single) &&
                             (is_near(low, single) || is_near(high, single));
  return is_float_copy && std::ranges::all_of(column, [&](double value) {
           return is_near(value, low) || is_near(value, high);
         });
}

}  // namespace

bool remove_rounding_noise(Matrix& points) {
  bool found = false;
  for (auto column : points.colwise()) {
    if (!varies_by_rounding(column)) continue;
    column.setConstant(column.minCoeff());
    found = true;
  }
  return found;
}

bool may_have_rounding_noise(const PointList& points) {
  for (Index j = 0; j < points.cols(); ++j) {
    const double range = points.range(j);
    if (range > 0 && range <= std::numeric_limits<float>::epsilon() * std::abs(points(0, j)))
      return true;
  }
  return false;
}

SwampedColumn::SwampedColumn(Index large_column, Index small_column)
    : InputError(message(std::to_string(large_column + 1), std::to_string(small_column + 1))),
      large(large_column),
      small(small_column) {}

std::string SwampedColumn::message(const std::string& large_name, const std::string& small_name) {
  return fmt::format(
      "column {0} is so much larger than column {1} that rounding hides their projected distance; "
      "give --scale sd, or --exclude {1} if it is only rounding noise",
      large_name, small_name);
}

void require_digits(const SampleView& samples, double value) {
  const PointList& points = samples.points;
  if (points.cols() == 1 || value >= least_share * points.unit()) return;
  // Mass that both samples have at a point does not move, so a shared outlier does no harm.
  const Matrix offsets = (points.matrix().rowwise() - points.centre().transpose()).cwiseAbs();
  const Vector moved = offsets.transpose() * (samples.r - samples.s).cwiseAbs();
  Index large = 0;
  Index small = 0;
  const double largest = moved.maxCoeff(&large);
  const double least = (moved.array() > 0).select(moved, HUGE_VAL).minCoeff(&small);
  if (value < least_share * largest && least < std::sqrt(least_share) * largest)
    throw SwampedColumn(large, small);
}

}  // namespace pwinfer
