#pragma once

#include <vector>

#include "pwinfer/types.hpp"

namespace pwinfer {

/// P-values for which the chance of any false finding is at most the level (Holm 1979).
Vector holm(const Vector& p_values);

/// The share of false findings to expect among those this strong (Benjamini and Hochberg 1995).
Vector q_values(const Vector& p_values);

/// Adjusts many tests for their number, from draws of all their statistics together. The statistics
/// must be on one scale, and not negative.
class StepDown {
 public:
  /// A draw's statistic is tied with an observed one within that share of it.
  StepDown(const Eigen::ArrayXf& observed, float accuracy);

  /// `draws` has a row for each draw and a column for each test.
  void add(const Eigen::Ref<const Eigen::ArrayXXf>& draws);

  /// In the `order`. The first column has p-values by step-down maxima (Westfall and Young 1993).
  /// The second has q-values: the false findings that the draws expect, over the findings.
  [[nodiscard]] Matrix adjusted(Index draws) const;

  std::vector<Index> order;  ///< of the tests, strongest first
  Matrix tallies;            ///< those of separate draws add up

 private:
  std::vector<float> thresholds_;
};

}  // namespace pwinfer
