#include "distance/frame_search.hpp"

#include <algorithm>

#include "core/loops.hpp"
#include "projection/orthonormal.hpp"
#include "projection/starts.hpp"
#include "pwinfer/error.hpp"

namespace pwinfer {
namespace {

// The highest frames, none within `gap` of a higher one.
std::vector<Maximum> highest_apart(std::vector<Maximum> frames, Index most, double gap) {
  std::ranges::stable_sort(frames, std::greater(), &Maximum::value);
  std::vector<Maximum> kept;
  for (Maximum& frame : frames) {
    const auto is_near = [&](const Maximum& other) {
      return separation(other.frame, frame.frame) < gap;
    };
    if (std::ssize(kept) < most && std::ranges::none_of(kept, is_near))
      kept.push_back(std::move(frame));
  }
  return kept;
}

}  // namespace

FrameSearch::FrameSearch(const PointList& points, const DistanceOptions& options)
    : projector_(points), options_(options), key_(options.seed, "starts") {}

std::unique_ptr<FrameCost> FrameSearch::cost(const Vector& r, const Vector& s) const {
  const double p = options_.p;
  if (is_regularized()) return entropic_cost(r, s, p, options_.lambda, projector_.unit());
  return options_.k == 1 ? std::make_unique<LineCost>(r, s, p) : simplex_cost(r, s, p);
}

// Small problems have the most local maxima, and can afford the most starts.
FrameSearch::Effort FrameSearch::effort(const Vector& r, const Vector& s) const {
  if (options_.search == Search::quick) return {0, 3, 1, 0, 1e-3, 1e-6};
  const auto n = static_cast<double>((r.array() > 0).count());
  const auto m = static_cast<double>((s.array() > 0).count());
  const bool is_line = options_.k == 1 && !is_regularized();
  const auto starts = static_cast<Index>(std::clamp(is_line ? 4e4 / (n + m) : 6e4 / (n * m),
                                                    is_line ? 6.0 : 4.0, is_line ? 64.0 : 24.0));
  return {starts > 6 ? 8 * starts : starts, starts,
          std::max<Index>(starts / 3, 2),   is_regularized() ? 0 : starts / 2,
          starts > 6 ? 1e-5 : 3e-4,         1e-12};
}

std::vector<Maximum> FrameSearch::best_starts(const Vector& r, const Vector& s,
                                              const Effort& effort) const {
  std::vector<Maximum> starts;
  for (Matrix& frame : moment_starts(projector_, r, s, options_.k, key_))
    starts.push_back({std::move(frame)});
  if (effort.candidates == 0) return highest_apart(std::move(starts), effort.starts, 0.1);

  std::vector<Maximum> candidates(effort.candidates);
  parallel_for(effort.candidates, [&](Index i) {
    Stream stream(key_, i);
    RawBuffer storage;
    candidates[i].frame = random_frame(projector_.dimension(), options_.k, stream);
    candidates[i].value =
        cost(r, s)->value(projector_.project(candidates[i].frame, storage), 1e-3, nullptr);
  });
  const double gap = projector_.dimension() == 2 ? 0.05 : 0.15;
  for (Maximum& start :
       highest_apart(std::move(candidates), effort.starts - std::ssize(starts), gap)) {
    starts.push_back(std::move(start));
  }
  return starts;
}

std::vector<Maximum> FrameSearch::ascend_all(const Vector& r, const Vector& s,
                                             std::vector<Maximum> starts, double tolerance,
                                             bool must_converge) const {
  parallel_for(std::ssize(starts), [&](Index i) {
    const auto objective = cost(r, s);
    RawBuffer storage;
    Matrix pulls;
    const auto function = [&](const Matrix& frame, Matrix& gradient) {
      const double value = objective->value(projector_.project(frame, storage), tolerance, &pulls);
      gradient = projector_.pull_back(pulls);
      return value;
    };
    Maximum& end = starts[i] = ascend(function, starts[i].frame, tolerance, 200);
    // On a ridge in many dimensions the last digits come ever more slowly. Then a fresh run that
    // gains next to nothing shows the top.
    for (int retry = 0; must_converge && !end.converged; ++retry) {
      if (retry == 50) throw SolverError("the search for the best frame did not converge");
      const double before = end.value;
      end = ascend(function, end.frame, tolerance, 400);
      end.converged =
          end.converged ||
          end.value <= before * (1 + std::max(tolerance, has_long_ridges() ? 1e-6 : 1e-7));
    }
  });
  return starts;
}

Maxima FrameSearch::climb(const Vector& r, const Vector& s,
                          const std::vector<Maximum>& starts) const {
  const Index count = std::ssize(starts);
  const double tolerance = options_.search == Search::quick ? 1e-6 : 1e-9;
  return {highest_apart(ascend_all(r, s, starts, tolerance, true), count, 1e-3), count};
}

Maxima FrameSearch::search(const Vector& r, const Vector& s, const Execution& execution) const {
  const bool is_quick = options_.search == Search::quick;
  if (sweeps()) {
    LineCost line(r, s, options_.p);
    return {sweep_plane(projector_, line, is_quick ? 1e-6 : 1e-11)};
  }
  if (!climbs()) {
    const Matrix whole = Matrix::Identity(options_.k, options_.k);
    RawBuffer storage;
    return {{{whole, cost(r, s)->value(projector_.project(whole, storage), 1e-12, nullptr)}}};
  }

  Effort plan = effort(r, s);
  Maxima maxima = search_with(r, s, plan, execution);
  // A maximum that only one start reached suggests that there are higher ones.
  if (!is_quick && maxima.agreeing == 1 && plan.starts < 16) {
    plan = {8 * plan.candidates, 4 * plan.starts, 2 * plan.finalists,
            2 * plan.hops,       plan.rough,      plan.fine};
    Maxima wider = search_with(r, s, plan, execution.part(1, 1));
    if (wider.list[0].value >= maxima.list[0].value * (1 - 1e-9)) return wider;
  }
  return maxima;
}

Maxima FrameSearch::search_with(const Vector& r, const Vector& s, const Effort& plan,
                                const Execution& execution) const {
  std::vector<Maximum> ends = best_starts(r, s, plan);
  execution.progress(0.1);
  ends = ascend_all(r, s, std::move(ends), plan.rough, false);
  execution.progress(0.6);
  const Index starts = std::ssize(ends);
  if (plan.hops > 0) {
    std::vector<Maximum> hops(plan.hops, std::ranges::max(ends, {}, &Maximum::value));
    for (Index i = 0; i < plan.hops; ++i) {
      Stream stream(key_.with("hops"), i);
      Matrix& frame = hops[i].frame;
      frame += std::ldexp(0.4, -static_cast<int>(i % 4)) *
               normal_matrix(frame.rows(), frame.cols(), stream).normalized();
    }
    for (Maximum& hop : ascend_all(r, s, std::move(hops), plan.rough, false))
      ends.push_back(std::move(hop));
  }

  std::vector<Maximum> finalists =
      highest_apart(ends, plan.finalists, is_regularized() ? 10 * std::sqrt(plan.rough) : 0.003);
  // Far lower maxima cannot win, and are kept as they are, as starts for nearby problems.
  // Nor is it worth following one long ridge from several places.
  const Maximum best = finalists[0];
  const auto lower =
      std::stable_partition(finalists.begin() + 1, finalists.end(), [&](const Maximum& end) {
        return end.value >= 0.97 * best.value &&
               (!has_long_ridges() || separation(end.frame, best.frame) > 0.3);
      });
  std::vector<Maximum> all = ascend_all(r, s, {finalists.begin(), lower}, plan.fine, true);
  all.insert(all.end(), lower, finalists.end());
  Maxima maxima{highest_apart(std::move(all), plan.finalists, 1e-3), starts};
  const double level = std::min(maxima.list[0].value * (1 - 1e-3), finalists[0].value);
  maxima.agreeing =
      std::max<Index>(std::count_if(ends.begin(), ends.begin() + starts,
                                    [&](const Maximum& end) { return end.value >= level; }),
                      1);
  return maxima;
}

}  // namespace pwinfer
