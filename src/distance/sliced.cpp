#include "distance/sliced.hpp"

#include <mutex>

#include "core/loops.hpp"
#include "distance/frame_average.hpp"
#include "projection/plane.hpp"
#include "projection/projector.hpp"
#include "transport/line_observations.hpp"

namespace pwinfer {
namespace {

// Frames are made a wave at a time, and a thread takes a group of them. Sums run in this fixed
// order, so they do not depend on the threads.
constexpr Index wave_frames = 512;
constexpr Index group_frames = 8;

constexpr double max_kept_bytes = 128e6;

// What batches use when the number is automatic. It must not depend on the weights.
constexpr Index batch_directions = 128;
constexpr Index batch_angles = 64;

const Batch no_direction;

class Sliced final : public Distance {
 public:
  Sliced(const Matrix& points, Frames frames, const DistanceOptions& options, double factor = 1)
      : Distance(points.rows(), options.p),
        projector_(points),
        frames_(std::move(frames)),
        automatic_(frames_.random && options.n_projections == 0),
        unit_(factor * projector_.unit()) {}

  [[nodiscard]] Index random_frames() const override { return frames_.random ? frames_.count : 0; }

 private:
  [[nodiscard]] Vector compute_values(const Batch& r, const Batch& s) const override {
    return average(LineProblems(p(), r, s, no_direction, no_direction));
  }

  [[nodiscard]] Vector compute_derivatives(const Batch& r, const Batch& s, const Batch& g,
                                           const Batch& h) const override {
    return average(LineProblems(p(), r, s, g, h));
  }

  [[nodiscard]] Estimate compute_estimate(const Vector& r, const Vector& s,
                                          const Execution& execution) const override {
    const Batch first = r;
    const Batch second = s;
    const LineProblems problem(p(), first, second, no_direction, no_direction);
    const auto observations = frames_.width == 1 ? Observations::of(r, s) : std::nullopt;
    FrameAverage average(frames_, p());
    Index wanted = automatic_ ? average.frames_wanted() : frames_.count;
    for (Index done = 0; done < wanted;) {
      const FrameBlock frames = wave(done, wanted);
      std::vector<PowerSum> costs(count_of(frames));
      parallel_for(ceil_div(count_of(frames), group_frames), [&](Index group) {
        project(frames, group, [&](Index frame, const auto& projections, const auto& weights) {
          if (observations) {
            costs[frame] = observations->cost(projections.col(0), p());
            costs[frame].sum *= weights[0];
          } else {
            const Line line(projections, weights);
            problem.solve({&line, 1}, {&costs[frame], 1});
          }
        });
      });
      for (const PowerSum& cost : costs) average.add(cost);
      done += count_of(frames);
      if (automatic_ && done == wanted) wanted = average.frames_wanted();
      execution.progress(static_cast<double>(done) / static_cast<double>(wanted));
    }
    Estimate estimate = average.estimate();
    estimate.value *= unit_;
    estimate.standard_error *= unit_;
    return estimate;
  }

  [[nodiscard]] Index count_of(const FrameBlock& frames) const {
    return frames.weights.size() / frames_.width;
  }

  // Whole blocks of frames from `first`, ending at `last` at the latest.
  [[nodiscard]] FrameBlock wave(Index first, Index last) const {
    const Index count = std::min(
        last - first, std::max<Index>(wave_frames / frames_.per_block, 1) * frames_.per_block);
    std::vector<FrameBlock> blocks(ceil_div(count, frames_.per_block));
    parallel_for(std::ssize(blocks),
                 [&](Index i) { blocks[i] = frames_.block(first / frames_.per_block + i); });
    FrameBlock all{Matrix(blocks[0].columns.rows(), count * frames_.width),
                   Vector(count * frames_.width)};
    Index column = 0;
    for (const FrameBlock& block : blocks) {
      all.columns.middleCols(column, block.weights.size()) = block.columns;
      all.weights.segment(column, block.weights.size()) = block.weights;
      column += block.weights.size();
    }
    return all;
  }

  // Calls `use` with the index, projections and weights of each frame in a group.
  template <class Use>
  void project(const FrameBlock& frames, Index group, Use use) const {
    const Index width = frames_.width;
    const Index first = group * group_frames;
    const Index count = std::min(group_frames, count_of(frames) - first);
    thread_local Buffer storage;
    const Eigen::Ref<const Matrix> projections =
        projector_.project(frames.columns.middleCols(first * width, count * width), storage);
    for (Index i = 0; i < count; ++i) {
      use(first + i, projections.middleCols(i * width, width),
          frames.weights.segment((first + i) * width, width));
    }
  }

  // Sorting once serves every later batch, when the lines fit a fixed budget.
  void keep_lines() const {
    const double bytes = LineProblems::bytes(size(), frames_.width, p());
    if (bytes * static_cast<double>(frames_.count) > max_kept_bytes) return;
    std::vector<Line> lines(frames_.count);
    for (Index done = 0; done < frames_.count;) {
      const FrameBlock frames = wave(done, frames_.count);
      parallel_for(ceil_div(count_of(frames), group_frames), [&](Index group) {
        project(frames, group, [&](Index frame, const auto& projections, const auto& weights) {
          lines[done + frame] = Line(projections, weights);
          LineProblems::prepare(lines[done + frame], p());
        });
      });
      done += count_of(frames);
    }
    kept_ = std::move(lines);
  }

  [[nodiscard]] Vector average(const LineProblems& problems) const {
    const bool reuse = problems.count() > 1;
    if (reuse) std::call_once(keeping_, [this] { keep_lines(); });
    const bool kept = reuse && !kept_.empty();

    const auto count = static_cast<std::size_t>(problems.count());
    std::vector<PowerSum> totals(count);
    for (Index done = 0; done < frames_.count;) {
      const FrameBlock frames = kept ? FrameBlock{} : wave(done, frames_.count);
      const Index size = kept ? std::min(wave_frames, frames_.count - done) : count_of(frames);
      std::vector<PowerSum> sums(ceil_div(size, group_frames) * count);
      parallel_for(ceil_div(size, group_frames), [&](Index group) {
        const std::span own = std::span(sums).subspan(group * count, count);
        if (kept) {
          const Index first = group * group_frames;
          problems.solve(
              std::span(kept_).subspan(done + first, std::min(group_frames, size - first)), own);
          return;
        }
        project(frames, group, [&](Index /*frame*/, const auto& projections, const auto& weights) {
          Line line(projections, weights);
          if (problems.needs_tables()) LineProblems::prepare(line, p());
          problems.solve({&line, 1}, own);
        });
      });
      for (std::size_t first = 0; first < sums.size(); first += count) {
        for (std::size_t b = 0; b < count; ++b) totals[b].add(sums[first + b], p());
      }
      done += size;
    }

    const double measure = frames_.random ? static_cast<double>(frames_.count) : 1;
    Vector roots(problems.count());
    for (Index b = 0; b < roots.size(); ++b) roots[b] = unit_ * totals[b].root(p(), measure);
    return roots;
  }

  Projector projector_;
  Frames frames_;
  bool automatic_;
  double unit_;
  mutable std::once_flag keeping_;
  mutable std::vector<Line> kept_;
};

Frames flat_frames(const Matrix& points, const DistanceOptions& options, Key key) {
  if (points.cols() == 1) return given_directions(Matrix::Ones(1, 1), {});
  const auto angles = critical_angles(points, options.max_arcs);
  return angles ? arc_frames(*angles, options.p) : random_directions(2, batch_angles, key);
}

}  // namespace

std::unique_ptr<Distance> prepare_sliced(const Matrix& points, const DistanceOptions& options) {
  const Index dimension = points.cols();
  const Key key(options.seed, "frames");
  if (options.projections.size() > 0) {
    return std::make_unique<Sliced>(
        points, given_directions(options.projections, options.projection_weights), options);
  }
  if (options.n_projections > 0 && dimension > 1) {
    return std::make_unique<Sliced>(
        points, random_directions(dimension, options.n_projections, key), options);
  }
  if (const auto flat = flattened(points)) {
    return std::make_unique<Sliced>(*flat, flat_frames(*flat, options, key), options,
                                    embedding_factor(flat->cols(), dimension, options.p));
  }
  const Index count = std::clamp<Index>(dimension, batch_directions, 512);
  return std::make_unique<Sliced>(points, random_directions(dimension, count, key), options);
}

}  // namespace pwinfer
