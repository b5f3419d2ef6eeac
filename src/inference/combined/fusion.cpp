#include "inference/combined/fusion.hpp"

#include <cmath>
#include <numbers>

#include "core/watch.hpp"

namespace pwinfer {
namespace {

// The score is the sum of weight / p^exponent. At 1 only the strongest member would count, and
// towards 0 a lone strong one would drown.
constexpr double exponent = 2.0 / 3;

// No sum of squares is more skewed than one square, at 2.83. Near 0 the gamma is the normal.
constexpr double least_skew = 0.05;
constexpr double most_skew = 3;

// Tails beyond this many standard deviations would underflow.
constexpr double farthest = 30;

// A member that varies by less than this share of its size has only rounding errors.
constexpr double least_variation = 1e-4;

// Each value as a normal deviate (Wilson and Hilferty 1931), under the gamma with the three moments
// of all the others. Fitted to itself too, an extreme value would hide.
Eigen::ArrayXd deviates(Eigen::ArrayXd values) {
  const auto others = static_cast<double>(values.size() - 1);
  const double size = std::abs(values.mean());
  values -= values.mean();
  const double spread = std::sqrt(values.square().mean());
  if (spread <= least_variation * size) return Eigen::ArrayXd::Zero(values.size());
  values /= spread;
  const double cubes = values.cube().sum();
  return values.unaryExpr([&](double own) {
    const double mean = -own / others;
    const double second = (others + 1 - own * own) / others;
    const double third = (cubes - own * own * own) / others;
    const double deviation = std::sqrt(std::max(second - mean * mean, 1e-10));
    const double skew = std::clamp(
        (third - 3 * mean * second + 2 * mean * mean * mean) / (deviation * deviation * deviation),
        least_skew, most_skew);
    return 6 / skew * (std::cbrt(1 + skew * (own - mean) / (2 * deviation)) - 1) + skew / 6;
  });
}

}  // namespace

Fusion fuse(const Matrix& statistics, const Vector& weights) {
  Fusion fusion{Vector::Zero(statistics.rows())};
  double most = 0;
  for (Index k = 0; k < statistics.cols(); ++k) {
    heartbeat();
    const Vector terms = deviates(statistics.col(k)).unaryExpr([&](double z) {
      return weights[k] *
             std::pow(std::erfc(std::min(z, farthest) / std::numbers::sqrt2) / 2, -exponent);
    });
    fusion.scores += terms;
    if (terms[0] <= most) continue;
    most = terms[0];
    fusion.leader = k;
  }
  fusion.scores = (fusion.scores / weights.sum()).array().log();
  return fusion;
}

}  // namespace pwinfer
