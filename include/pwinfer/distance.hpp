#pragma once

#include <array>
#include <memory>

#include "pwinfer/execution.hpp"
#include "pwinfer/samples.hpp"

namespace pwinfer {

enum class DistanceName {
  sliced,       ///< iprw with k = 1
  iprw,         ///< the average over frames
  max_sliced,   ///< prw with k = 1 and lambda = 0
  prw,          ///< the maximum over frames
  wasserstein,  ///< with no projection
};

constexpr bool is_integral(DistanceName name) {
  return name == DistanceName::sliced || name == DistanceName::iprw;
}

constexpr bool is_maximum(DistanceName name) {
  return name == DistanceName::max_sliced || name == DistanceName::prw;
}

/// How hard a maximum over frames is looked for.
enum class Search {
  thorough,
  quick,  ///< a few starts and fewer digits, for tests and intervals
  rough,  ///< from the moments alone, to three digits: a direction to look along
};

struct DistanceOptions {
  DistanceName name = DistanceName::sliced;
  double p = 2;       ///< the order, from 1
  Index k = 1;        ///< the dimension of the projection
  double lambda = 0;  ///< entropic regularisation, in the cost's units

  /// The number of random frames, rounded up to whole bases. With 0 the integral is exact where
  /// that is possible, and otherwise has a standard error under 0.2% of the value.
  Index n_projections = 0;
  /// In the plane, the integral is exact when the order of the points changes at most this often.
  Index max_arcs = 2000;

  Search search = Search::thorough;

  Matrix projections;         ///< the caller's frames, one in each row, in place of uniform ones
  Vector projection_weights;  ///< their weights; empty for equal ones
  std::uint64_t seed = 1;

  /// An automatic number of frames stops here, whatever its error.
  Index max_projections = Index{1} << 18;
};

struct Estimate {
  double value = 0;           ///< the distance W: the p-th root is taken once, after averaging
  double standard_error = 0;  ///< of the average over random frames
  Index n_projections = 0;    ///< the frames or arcs that were used
  bool exact = true;          ///< false when the frames are random

  /// For a maximum, the d x k frame that reaches it. Its columns are principal axes of the pooled
  /// points, and point from r's mean towards s's, or else have their largest entry positive.
  Matrix frame;
  Index starts = 0;           ///< of the search; 0 when the maximum is certain
  Index agreeing_starts = 0;  ///< those that reached the value
};

/// Pairs of samples that are drawn on demand, so that a distance may hold many in little memory.
struct Resamples {
  Index count = 0;
  Sizes sizes;  ///< the observed samples' numbers of rows, which only guide the choice of solver
  /// Writes the weights of pair b, which are not negative. Each side may have any positive total,
  /// and is divided by it. Small whole counts are fastest. It must be a pure function.
  std::function<void(Index b, Eigen::Ref<Vector> r, Eigen::Ref<Vector> s)> draw;
};

/// A distance W, prepared for one space. All inference is written against this interface.
///
/// Weights are probability vectors. Results are lengths, not p-th powers, so that no order
/// overflows. The methods may be called from several threads at once.
class Distance {
 public:
  Distance(Index size, double p) : size_(size), p_(p) {}
  virtual ~Distance() = default;

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] double p() const { return p_; }

  /// What `prepare_distance` made it from; null for any other.
  [[nodiscard]] const DistanceOptions* options() const { return options_.get(); }

  /// How many random frames `values` and `derivatives` average over; 0 if they are exact.
  [[nodiscard]] virtual Index random_frames() const { return 0; }

  /// Values that differ by less than this share of their size may be equal, and count as tied.
  [[nodiscard]] virtual double accuracy() const { return rounding_accuracy; }
  static constexpr double rounding_accuracy = 1e-9;

  /// A faster distance for pairs near (r, s), which only climbs from that pair's local maxima and
  /// so may fall short. Null if there is nothing to gain.
  [[nodiscard]] virtual std::unique_ptr<Distance> started_from(const Vector& /*r*/,
                                                               const Vector& /*s*/) const {
    return nullptr;
  }

  /// Throws an InputError unless `r` and `s` are equally many probability vectors on the space.
  void check(const Batch& r, const Batch& s) const;

  /// W(r, s) for each column of `r` and `s`. The frames never depend on the weights.
  [[nodiscard]] Vector values(const Batch& r, const Batch& s) const;
  [[nodiscard]] double value(const Vector& r, const Vector& s) const { return values(r, s)[0]; }

  /// The one-sided derivative T' of T = W^p at (r, s) along each column of (g, h), returned as
  /// sign(T') |T'|^(1/p). `r` and `s` have one column, or one for each direction. Directions sum
  /// to zero and take no mass from an empty cell.
  [[nodiscard]] Vector derivatives(const Batch& r, const Batch& s, const Batch& g,
                                   const Batch& h) const;

  /// The `values` of resamples.
  [[nodiscard]] virtual Vector resampled_values(const Resamples& resamples) const;

  /// The `derivatives` along the segment from (r, s) to each resample, taken inside it: at its
  /// start in one column, and at its end in the next.
  [[nodiscard]] Matrix end_derivatives(const Vector& r, const Vector& s,
                                       const Resamples& resamples) const;

  /// W(r, s) with its error. An automatic number of frames is raised until the error is small.
  [[nodiscard]] Estimate estimate(const Vector& r, const Vector& s,
                                  const Execution& execution = {}) const;

 private:
  /// The values when `g` and `h` are empty, and otherwise the derivatives.
  [[nodiscard]] virtual Vector compute(const Batch& r, const Batch& s, const Batch& g,
                                       const Batch& h) const = 0;
  [[nodiscard]] virtual Estimate compute_estimate(const Vector& r, const Vector& s,
                                                  const Execution& execution) const = 0;

  friend std::unique_ptr<Distance> prepare_distance(const Matrix& points,
                                                    const DistanceOptions& options);

  Index size_;
  double p_;
  std::shared_ptr<const DistanceOptions> options_;
};

/// Throws an InputError unless the options describe a distance in `dimension` dimensions.
void validate(const DistanceOptions& options, Index dimension);

/// Prepares a distance for the space whose points are the rows of `points`.
std::unique_ptr<Distance> prepare_distance(const Matrix& points, const DistanceOptions& options);

/// The distance between two samples.
Estimate distance(const Samples& samples, const DistanceOptions& options = {},
                  const Execution& execution = {});

/// The same for `pool(x, y)`, with the same bits, but with no copy of the points.
Estimate distance(const Points& x, const Points& y, const DistanceOptions& options = {},
                  const Execution& execution = {});

/// What a regularised distance should be read against.
struct Blur {
  std::array<double, 2> self_values{};  ///< each sample's distance from itself, which is not zero
  double median_cost =
      0;  ///< between the samples in the estimate's frame, from 10,001 random pairs
};

Blur blur(const Samples& samples, const DistanceOptions& options, const Estimate& estimate);

}  // namespace pwinfer
