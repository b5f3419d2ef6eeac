#pragma once

#include <optional>

#include "pwinfer/types.hpp"

namespace pwinfer {

/// Two distributions on one space. The weights are counts or masses, and need not sum to one.
struct Samples {
  Matrix points;  ///< N x d, a point in each row
  Vector r;
  Vector s;
};

struct Sizes {
  Index n = 0;
  Index m = 0;

  /// m / (n + m), the first sample's share of the limit's variance.
  [[nodiscard]] double delta() const { return static_cast<double>(m) / static_cast<double>(n + m); }
  /// a = nm / (n + m).
  [[nodiscard]] double effective() const { return static_cast<double>(n) * delta(); }
};

/// Throws an InputError unless both sizes are from 1 to the limit.
void validate(Sizes sizes);

/// Throws an InputError unless the points are finite and within the limits, each has one finite,
/// non-negative weight on each side, and both sides have some mass.
void validate(const Samples& samples);

/// A view of points, one in each row, with any layout in memory.
using Points = Eigen::Ref<const Matrix, 0, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>>;

/// The rows of `x` and `y` on the union of their points. Empty weights count each row once.
Samples pool(const Points& x, const Points& y, const Vector& x_weights = {},
             const Vector& y_weights = {});

/// Sorts the points and merges repeated ones, so that the order of the rows has no effect.
Samples merge_repeats(const Samples& samples);

/// The weights, scaled to sum to one.
Vector normalized(const Vector& weights);

/// Whether both sides' weights are whole numbers.
bool has_counts(const Samples& samples);

/// Each coordinate's standard deviation over both samples together, with divisor n + m - 1.
/// Masses have no sample size: there the two sides count equally and nothing is subtracted.
Vector pooled_deviations(const Samples& samples);

/// Divides each coordinate that varies by its pooled standard deviation.
Samples standardized(Samples samples);

struct Binned {
  Samples samples;
  /// The order-p mean displacement of r plus that of s. No unregularised distance changes by more.
  double moved = 0;
};

/// Cuts each axis's pooled range into equal bins and moves the points to their centres.
Binned binned(const Samples& samples, Index bins, double p);

enum class Scale { none, sd };

/// What is done to the data first, in this order.
struct Preparation {
  std::optional<Sizes> sizes;  ///< the sample sizes, when the weights are not the counts
  std::optional<Scale> scale;  ///< left empty, it keeps the units
  std::optional<Index> bins;
};

/// The samples with repeats merged, and scaled and binned as asked. `moved` is 0 without bins.
Binned prepare_samples(const Samples& samples, const Preparation& preparation, double p);

}  // namespace pwinfer
