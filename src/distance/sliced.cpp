#include <mutex>

#include "core/require.hpp"
#include "core/watch.hpp"
#include "distance/integral.hpp"
#include "projection/plane.hpp"
#include "projection/span.hpp"
#include "transport/line/observations.hpp"
#include "transport/line/problems.hpp"

namespace pwinfer {
namespace {

constexpr double max_kept_bytes = 400e6;

// A packed copy of the points saves a seventh of an estimate's time, which is not worth more.
constexpr Index most_copied_numbers = Index{1} << 24;

// How much of the resamples the lines take at once. Kept lines are cheap to pass over again, so
// they take what stays in the cache. Other lines are sorted on every pass.
constexpr Index cached_draw_bytes = 5'000'000;
constexpr Index max_draw_bytes = 250'000'000;

// What batches use when the number is automatic. It must not depend on the weights.
constexpr Index batch_directions = 128;
constexpr Index batch_angles = 64;

Vector totals_of(const Eigen::Ref<const Batch>& weights) {
  Vector totals = weights.colwise().sum();
  require((totals + totals.cwiseInverse()).allFinite() && weights.cwiseMin(0).sum() == 0,
          "a resample's weights must be non-negative, with a positive and finite total");
  return totals;
}

class Sliced final : public Integral {
 public:
  using Integral::Integral;

  [[nodiscard]] Vector resampled_values(const Resamples& resamples) const override {
    const LineSolver solver = solver_for_resamples(p(), frames().width, size(), resamples.sizes);
    if (solver == LineSolver::band) return Distance::resampled_values(resamples);
    std::optional<CountPair> counts = solver == LineSolver::ranks ? tally(resamples) : std::nullopt;
    if (!counts) return merged(resamples);
    const ObservationBatch batch(*std::exchange(counts, std::nullopt));
    return over_lines(resamples.count, false,
                      [&](Lines lines, Sums sums) { batch.add_costs(lines, p(), sums); });
  }

 private:
  using Lines = std::span<const Line>;

  // Draws resamples into the batch, and solves it whenever it is full.
  [[nodiscard]] Vector merged(const Resamples& resamples) const {
    MergeBatch batch;
    const Index full = can_keep_lines() ? cached_draw_bytes : max_draw_bytes;
    Batch r = large_matrix(size(), Bundle::width_for(resamples.count));
    Batch s = large_matrix(size(), r.cols());
    Vector results(resamples.count);
    for (Index solved = 0, drawn = 0; drawn < resamples.count;) {
      heartbeat();
      const Index width = Bundle::width_for(resamples.count - drawn);
      for (Index b = 0; b < width; ++b) resamples.draw(drawn++, r.col(b), s.col(b));
      batch.add_masses(r.leftCols(width), s.leftCols(width),
                       {totals_of(r.leftCols(width)), totals_of(s.leftCols(width))});
      if (drawn < resamples.count && batch.bytes_read() < full) continue;
      const Index count = drawn - solved;
      results.segment(std::exchange(solved, drawn), count) =
          over_lines(count, false, [&](Lines lines, Sums sums) { batch.solve(lines, p(), sums); });
      batch.masses.clear();
    }
    return results;
  }

  // The resamples as bytes, where they fit.
  [[nodiscard]] std::optional<CountPair> tally(const Resamples& resamples) const {
    CountPair counts{Counts(size(), resamples.count), Counts(size(), resamples.count)};
    Vector r(size());
    Vector s(size());
    for (Index b = 0; b < resamples.count; ++b) {
      resamples.draw(b, r, s);
      if (!counts[0].set(b, r) || !counts[1].set(b, s)) return std::nullopt;
    }
    return counts;
  }

  // The rooted averages of the `count` sums that `solve` adds to.
  [[nodiscard]] Vector over_lines(Index count, bool needs_tables,
                                  const std::function<void(Lines, Sums)>& solve) const {
    if (count > 1 && can_keep_lines()) {
      std::call_once(keeping_, [this] { keep_lines(); });
      return average_groups(count, [&](Index first, Index size, Sums sums) {
        solve(std::span(kept_).subspan(first, size), sums);
      });
    }
    return average(count, [&](const View& view, Sums sums) {
      Line line(view.points, view.weights);
      if (needs_tables) LineProblems::prepare(line, p());
      solve({&line, 1}, sums);
    });
  }

  [[nodiscard]] Vector compute(const Batch& r, const Batch& s, const Batch& g,
                               const Batch& h) const override {
    const LineProblems problems(solver_for_batch(p(), frames().width, r, s, g, h), p(), r, s, g, h);
    return over_lines(problems.count(), problems.needs_tables(),
                      [&](Lines lines, Sums sums) { problems.solve(lines, sums); });
  }

  [[nodiscard]] Estimate compute_estimate(const Vector& r, const Vector& s,
                                          const Execution& execution) const override {
    const LineSolver solver = solver_for_pair(p(), frames().width);
    if (const auto observations =
            solver == LineSolver::ranks ? Observations::of(r, s, p()) : std::nullopt) {
      return integrate(
          [&](const View& view) {
            return PowerSum{view.weights[0] * observations->cost(view.points.col(0))};
          },
          execution);
    }
    const std::array<Batch, 3> batches{r, s};
    const LineProblems problem(solver, p(), batches[0], batches[1], batches[2], batches[2]);
    const auto cost = [&](const View& view) {
      PowerSum sum;
      const Line line(view.points, view.weights);
      problem.solve({&line, 1}, {&sum, 1});
      return sum;
    };
    return integrate(cost, execution);
  }

  // Sorting once serves every later batch, when the lines fit a fixed budget.
  [[nodiscard]] bool can_keep_lines() const {
    const double bytes = LineProblems::bytes(size(), frames().width, p());
    return bytes * static_cast<double>(frames().count) <= max_kept_bytes;
  }

  void keep_lines() const {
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

Frames random_directions(Index dimension, Index count, const DistanceOptions& options) {
  return uniform_frames(dimension, 1, count, Key(options.seed, "frames"));
}

Frames directions_for(const PointList& points, const DistanceOptions& options) {
  const Index dimension = points.cols();
  if (options.projections.size() > 0)
    return given_frames(options.projections, options.projection_weights, 1);
  if (dimension == 1) return given_frames(Matrix::Ones(1, 1), {}, 1);
  if (options.n_projections > 0)
    return random_directions(dimension, options.n_projections, options);
  if (dimension > 2)
    return random_directions(dimension, std::clamp<Index>(dimension, batch_directions, 512),
                             options);
  const auto angles = critical_angles(points, options.max_arcs);
  return angles ? arc_frames(*angles, options.p) : random_directions(2, batch_angles, options);
}

}  // namespace

std::optional<Estimate> large_sliced_estimate(SampleView& samples, const DistanceOptions& options,
                                              const Execution& execution) {
  const PointList& points = samples.points;
  if (options.projections.size() > 0 || points.cols() == 1 ||
      points.rows() <= options.max_arcs + 1 || flattened(points))
    return std::nullopt;
  // Sorting along a random direction, which has no ties, forgets the order of the points.
  samples.follow_memory();
  const bool has_few_passes =
      options.n_projections > 0 && options.n_projections <= 3 * points.cols();
  const bool is_huge = points.rows() * points.cols() > most_copied_numbers;
  return Sliced(has_few_passes || is_huge ? Projector::in_place(points) : Projector(points),
                directions_for(points, options), options)
      .estimate(samples.r, samples.s, execution);
}

Slicing::Slicing(const PointList& points, const DistanceOptions& options) {
  if (options.n_projections == 0 && options.projections.size() == 0) {
    flat = flattened(points);
    if (const auto span = flat ? std::nullopt : own_span(points)) flat = span->coordinates;
  }
  if (flat) factor = embedding_factor(flat->cols(), points.cols(), options.p);
  frames = flat ? directions_for(*flat, options) : directions_for(points, options);
}

std::unique_ptr<Distance> prepare_sliced(const PointList& points, const DistanceOptions& options) {
  Slicing lines(points, options);
  return std::make_unique<Sliced>(lines.flat ? Projector(*lines.flat) : Projector(points),
                                  std::move(lines.frames), options, lines.factor);
}

}  // namespace pwinfer
