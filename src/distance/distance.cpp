#include "pwinfer/distance.hpp"

#include "core/require.hpp"
#include "core/rounding.hpp"
#include "core/watch.hpp"
#include "distance/frame_search.hpp"
#include "distance/in_place.hpp"
#include "distance/integral.hpp"
#include "pwinfer/names.hpp"

namespace pwinfer {
namespace {

constexpr double sum_tolerance = 1e-6;

void check_directions(const Batch& mass, const Batch& direction, Index count) {
  require(direction.rows() == mass.rows() && direction.cols() == count &&
              (mass.cols() == 1 || mass.cols() == count) && count > 0,
          "directions of shape {} x {} do not match weights of shape {} x {}", direction.rows(),
          direction.cols(), mass.rows(), mass.cols());
  for (Index b = 0; b < count; ++b) {
    const auto along = direction.col(b).array();
    require(std::abs(along.sum()) <= sum_tolerance * std::max(along.abs().sum(), 1e-6),
            "a direction must be finite and sum to zero");
    // This is negative only where the mass is zero, to the precision of a double.
    const auto room = mass.col(std::min(b, mass.cols() - 1)).array() * 1e300 + along;
    require(room.min(0).sum() == 0, "a direction must not take mass from an empty cell");
  }
}

void validate_projections(const DistanceOptions& options, Index dimension) {
  const Matrix& frames = options.projections;
  const Vector& weights = options.projection_weights;
  require(options.n_projections == 0, "give projections or n_projections, not both");
  require(frames.cols() == dimension * options.k,
          "each projection has {} numbers, but {} coordinates and k = {} need {}", frames.cols(),
          dimension, options.k, dimension * options.k);
  require(frames.allFinite() && frames.cwiseAbs().rowwise().maxCoeff().minCoeff() > 0,
          "projections must be finite and not zero");
  if (weights.size() == 0) return;
  require(weights.size() == frames.rows(), "there are {} projections but {} weights for them",
          frames.rows(), weights.size());
  require(std::isfinite(weights.sum()) && weights.minCoeff() >= 0 && weights.sum() > 0,
          "the projections' weights must be finite, non-negative and not all zero");
}

std::unique_ptr<Distance> prepare(const PointList& points, DistanceOptions options) {
  validate(options, points.cols());
  if (options.name == DistanceName::wasserstein) options.k = points.cols();
  if (is_maximum(options.name)) return prepare_robust(points, options);
  if (options.lambda > 0 || (options.k == points.cols() && options.k > 1))
    return prepare_wasserstein(points, options);
  return options.k == 1 ? prepare_sliced(points, options)
                        : prepare_subspace_integral(points, options);
}

}  // namespace

void Distance::check(const Batch& r, const Batch& s) const {
  require(r.rows() == size_ && s.rows() == size_, "the space has {} points but {} and {} weights",
          size_, r.rows(), s.rows());
  require(r.cols() == s.cols() && r.cols() > 0, "the batches have {} and {} columns", r.cols(),
          s.cols());
  for (const Batch* batch : {&r, &s}) {
    require(((batch->colwise().sum().array() - 1).abs() <= sum_tolerance).all() &&
                batch->cwiseMin(0).sum() == 0,
            "weights must be non-negative and sum to one");
  }
}

Vector Distance::values(const Batch& r, const Batch& s) const {
  check(r, s);
  return compute(r, s, {}, {});
}

Vector Distance::derivatives(const Batch& r, const Batch& s, const Batch& g, const Batch& h) const {
  check(r, s);
  check_directions(r, g, g.cols());
  check_directions(s, h, g.cols());
  return compute(r, s, g, h);
}

Estimate Distance::estimate(const Vector& r, const Vector& s, const Execution& execution) const {
  check(r, s);
  return compute_estimate(r, s, WatchedExecution(execution));
}

void validate(const DistanceOptions& options, Index dimension) {
  require(options.p >= 1 && options.p <= limits::order, "p must be from 1 to {}, not {}",
          limits::order, options.p);
  const std::string name = name_of(options.name);
  require(options.k >= 1, "k must be at least 1, not {}", options.k);
  require(options.k <= dimension, "k must be from 1 to the dimension, {}, not {}", dimension,
          options.k);
  require(options.k == 1 || options.name == DistanceName::iprw || options.name == DistanceName::prw,
          "k applies to iprw and prw, not to {}", name);
  require(options.lambda >= 0 && std::isfinite(options.lambda),
          "lambda must be finite and not negative, not {}", options.lambda);
  require(options.lambda == 0 || options.name == DistanceName::prw ||
              options.name == DistanceName::wasserstein,
          "lambda applies to prw and wasserstein, not to {}", name);
  require(options.lambda == 0 || options.name != DistanceName::prw || options.p >= 2,
          "prw with lambda > 0 needs p >= 2, not {}", options.p);
  require(options.lambda == 0 || options.p <= limits::regularized_order,
          "with lambda > 0, p must be at most {}, not {}", limits::regularized_order, options.p);
  require(
      is_integral(options.name) || (options.n_projections == 0 && options.projections.size() == 0),
      "projections and their number apply to sliced and iprw, not to {}", name);
  require(options.n_projections >= 0 && options.n_projections <= limits::projections,
          "n_projections must be from 1 to {}, or 0 for automatic, not {}", limits::projections,
          options.n_projections);
  require(options.max_projections >= 1, "max_projections must be at least 1");
  if (options.projections.size() > 0) validate_projections(options, dimension);
}

std::unique_ptr<Distance> prepare_distance(const Matrix& points, const DistanceOptions& options) {
  std::unique_ptr<Distance> distance = prepare(points, options);
  distance->options_ = std::make_shared<const DistanceOptions>(options);
  return distance;
}

Estimate distance(SampleView samples, const DistanceOptions& options, const Execution& execution) {
  validate(options, samples.points.cols());
  samples.r /= samples.r.sum();
  samples.s /= samples.s.sum();
  const WatchedExecution watched(execution);
  std::optional<Estimate> estimate;
  if (is_integral(options.name) && options.k == 1)
    estimate = large_sliced_estimate(samples, options, watched);
  if (!estimate)
    estimate = prepare(samples.points, options)->estimate(samples.r, samples.s, watched);
  if (options.name != DistanceName::wasserstein) require_digits(samples, estimate->value);
  return std::move(*estimate);
}

Estimate distance(const Samples& samples, const DistanceOptions& options,
                  const Execution& execution) {
  return distance(SampleView::of(samples), options, execution);
}

Estimate distance(const Points& x, const Points& y, const DistanceOptions& options,
                  const Execution& execution) {
  return distance(SampleView::of(x, y, {}, {}).merged(), options, execution);
}

}  // namespace pwinfer
