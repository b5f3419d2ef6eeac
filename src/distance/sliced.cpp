#include <mutex>

#include "distance/integral.hpp"
#include "projection/plane.hpp"
#include "transport/line_problems.hpp"

namespace pwinfer {
namespace {

constexpr double max_kept_bytes = 400e6;

// What batches use when the number is automatic. It must not depend on the weights.
constexpr Index batch_directions = 128;
constexpr Index batch_angles = 64;

class Sliced final : public Integral {
 public:
  using Integral::Integral;

 private:
  [[nodiscard]] Vector compute(const Batch& r, const Batch& s, const Batch& g,
                               const Batch& h) const override {
    const LineProblems problems(p(), frames().width, r, s, g, h);
    if (problems.count() > 1) {
      std::call_once(keeping_, [this] { keep_lines(); });
      if (!kept_.empty()) {
        return average_groups(problems.count(), [&](Index first, Index size, Sums sums) {
          problems.solve(std::span(kept_).subspan(first, size), sums);
        });
      }
    }
    return average(problems.count(), [&](const View& view, Sums sums) {
      Line line(view.points, view.weights);
      if (problems.needs_tables()) LineProblems::prepare(line, p());
      problems.solve({&line, 1}, sums);
    });
  }

  [[nodiscard]] Estimate compute_estimate(const Vector& r, const Vector& s,
                                          const Execution& execution) const override {
    if (const auto observations =
            frames().width == 1 ? Observations::of(r, s, p()) : std::nullopt) {
      return integrate(
          [&](const View& view) {
            return PowerSum{view.weights[0] * observations->cost(view.points.col(0))};
          },
          execution);
    }
    const std::array<Batch, 3> batches{r, s};
    const LineProblems problem(p(), frames().width, batches[0], batches[1], batches[2], batches[2]);
    const auto cost = [&](const View& view) {
      PowerSum sum;
      const Line line(view.points, view.weights);
      problem.solve({&line, 1}, {&sum, 1});
      return sum;
    };
    return integrate(cost, execution);
  }

  // Sorting once serves every later batch, when the lines fit a fixed budget.
  void keep_lines() const {
    const double bytes = LineProblems::bytes(size(), frames().width, p());
    if (bytes * static_cast<double>(frames().count) > max_kept_bytes) return;
    std::vector<Line> lines(frames().count);
    for_each_frame(0, frames().count, [&](const View& view) {
      lines[view.frame] = Line(view.points, view.weights);
      LineProblems::prepare(lines[view.frame], p());
    });
    kept_ = std::move(lines);
  }

  mutable std::once_flag keeping_;
  mutable std::vector<Line> kept_;
};

Frames flat_frames(const PointList& points, const DistanceOptions& options, Key key) {
  if (points.cols() == 1) return given_frames(Matrix::Ones(1, 1), {}, 1);
  const auto angles = critical_angles(points, options.max_arcs);
  return angles ? arc_frames(*angles, options.p) : uniform_frames(2, 1, batch_angles, key);
}

}  // namespace

// Sorting along a random direction, which has no ties, forgets the order.
bool ignores_order(const PointList& points, const DistanceOptions& options) {
  const bool is_sliced = options.name == DistanceName::sliced ||
                         (options.name == DistanceName::iprw && options.k == 1);
  return is_sliced && options.projections.size() == 0 && points.cols() > 1 &&
         points.rows() > options.max_arcs + 1 && !flattened(points);
}

std::unique_ptr<Distance> prepare_sliced(const PointList& points, const DistanceOptions& options) {
  const Index dimension = points.cols();
  const Key key(options.seed, "frames");
  if (options.projections.size() > 0) {
    return std::make_unique<Sliced>(
        points, given_frames(options.projections, options.projection_weights, 1), options);
  }
  if (options.n_projections > 0 && dimension > 1) {
    return std::make_unique<Sliced>(
        points, uniform_frames(dimension, 1, options.n_projections, key), options);
  }
  if (const auto flat = flattened(points)) {
    return std::make_unique<Sliced>(*flat, flat_frames(*flat, options, key), options,
                                    embedding_factor(flat->cols(), dimension, options.p));
  }
  if (dimension <= 2)
    return std::make_unique<Sliced>(points, flat_frames(points, options, key), options);
  const Index count = std::clamp<Index>(dimension, batch_directions, 512);
  return std::make_unique<Sliced>(points, uniform_frames(dimension, 1, count, key), options);
}

}  // namespace pwinfer
