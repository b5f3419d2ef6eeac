#include "distance/frame_search.hpp"

#include <algorithm>

#include "core/loops.hpp"
#include "core/watch.hpp"
#include "projection/orthonormal.hpp"
#include "projection/shapes.hpp"
#include "projection/starts.hpp"
#include "pwinfer/error.hpp"

namespace pwinfer {
namespace {

// A climb stops when it expects to gain less than such a share of its value.
constexpr double thorough_tolerance = 1e-12;  // a reported value is right in every printed digit
constexpr double sweep_tolerance = 1e-11;     // the same, above the rounding in its bounds
constexpr double warm_tolerance = 1e-9;       // a study's replications need fewer digits
constexpr double quick_tolerance = 1e-6;      // and a resample's far fewer
constexpr double crowded_tolerance = 1e-5;    // ranks the many close maxima of a small problem
constexpr double sparse_tolerance = 3e-4;     // ranks the few of a large one
constexpr double coarse_tolerance = 1e-3;     // ranks starts; closer values count as agreeing

// At a kink a climb can be this many times further from the top than it expects.
constexpr double kink_allowance = 10;

// Small problems have the most local maxima, and can afford the most starts. They get this budget
// over the size of one solve, within bounds that are lower for the dearer solvers.
constexpr double start_budget = 4e4;
constexpr std::array<Index, 2> line_starts{6, 64};
constexpr std::array<Index, 2> dense_starts{4, 24};
constexpr Index candidates_per_start = 8;  // together they cost less than its climb
constexpr Index trusted_starts = 16;       // among fewer, a lone best suggests higher maxima

// Samples of so few observations have so few splits that one missed maximum moves a p-value.
constexpr int handful = 8;

constexpr double same_start = 0.1;  // closer starts would climb to one maximum
constexpr double contender = 0.97;  // a rough climb that ends further below the best cannot win

// In more dimensions than this a plain maximum lies on a long ridge, which climbs that end within
// one hop of each other share.
constexpr Index ridge_dimension = 16;
constexpr double longest_hop = 0.4;

constexpr int steps_per_run = 400;  // half of them are enough for all but a ridge
constexpr int most_runs = 50;       // more would show a fault

bool is_handful(const Vector& weights) {
  for (int size = 1; size <= handful; ++size) {
    const auto is_count = [size](double weight) {
      return std::abs(size * weight - std::round(size * weight)) <=
             Distance::rounding_accuracy * weight;
    };
    if (std::ranges::all_of(weights, is_count)) return true;
  }
  return false;
}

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

// Frames at random around the best one, at four distances in turn.
std::vector<Maximum> hops_from(const Maximum& best, Index count, Key key) {
  std::vector<Maximum> hops(count, best);
  for (Index i = 0; i < count; ++i) {
    Stream stream(key.with("hops"), i);
    hops[i].frame += std::ldexp(longest_hop, -static_cast<int>(i % 4)) *
                     normal_matrix(best.frame.rows(), best.frame.cols(), stream).normalized();
  }
  return hops;
}

template <class Item>
std::vector<Item> joined(std::vector<Item> first, std::vector<Item> second) {
  std::ranges::move(second, std::back_inserter(first));
  return first;
}

}  // namespace

FrameSearch::FrameSearch(const PointList& points, const DistanceOptions& options)
    : projector_(points), options_(options), key_(options.seed, "starts") {}

std::unique_ptr<FrameCost> FrameSearch::cost(const Vector& r, const Vector& s) const {
  const double p = options_.p;
  if (is_regularized()) return entropic_cost(r, s, p, options_.lambda, projector_.unit());
  return is_line() ? std::make_unique<LineCost>(r, s, p) : simplex_cost(r, s, p);
}

double FrameSearch::tolerance() const {
  if (options_.search == Search::rough) return coarse_tolerance;
  return is_quick() ? quick_tolerance : thorough_tolerance;
}

double FrameSearch::accuracy() const {
  return kink_allowance * std::max(tolerance(), warm_tolerance);
}

FrameSearch::Effort FrameSearch::effort(const Vector& r, const Vector& s) const {
  if (options_.search == Search::rough)
    return {.starts = 3, .finalists = 1, .rough = 1 - contender, .fine = coarse_tolerance};
  if (is_quick() && !(is_handful(r) && is_handful(s)))
    return {.starts = 3, .finalists = 1, .rough = coarse_tolerance, .fine = quick_tolerance};
  const auto n = static_cast<double>((r.array() > 0).count());
  const auto m = static_cast<double>((s.array() > 0).count());
  const auto [fewest, most] = is_line() ? line_starts : dense_starts;
  const Index starts = std::clamp(static_cast<Index>(start_budget / (is_line() ? n + m : n * m)),
                                  fewest, is_quick() ? trusted_starts : most);
  const bool is_small = starts > line_starts[0];
  return {.candidates = is_small ? candidates_per_start * starts : starts,
          .starts = starts,
          .finalists = std::max<Index>(starts / 3, 2),
          .hops = is_regularized() ? 0 : starts / 2,
          .rough = is_small ? crowded_tolerance : sparse_tolerance,
          .fine = thorough_tolerance};
}

Maximum FrameSearch::evaluated(const Vector& r, const Vector& s, Matrix frame,
                               double tolerance) const {
  RawBuffer storage;
  const double value = cost(r, s)->value(projector_.project(frame, storage), tolerance, nullptr);
  return {std::move(frame), value};
}

// The span of the k best lines among the columns and those given. No line in a frame's span
// has a larger plain distance than the frame.
Matrix FrameSearch::best_lines(const Vector& r, const Vector& s, std::vector<Maximum> lines) const {
  const Index dimension = projector_.dimension();
  LineCost line(r, s, options_.p);
  Vector along(dimension);
  Matrix column(projector_.size(), 1);
  for (Index j = 0; j < dimension; ++j) {
    heartbeat();
    projector_.copy_column(j, column.col(0));
    along[j] = line.value(column, 0, nullptr);
  }
  RawBuffer storage;
  for (Maximum& given : lines)
    given.value = line.value(projector_.project(given.frame, storage), 0, nullptr);
  for (Index i = 0, j = 0; i < options_.k; ++i) {
    along.maxCoeff(&j);
    lines.push_back({Vector::Unit(dimension, j), std::exchange(along[j], -1)});
  }
  lines = highest_apart(std::move(lines), options_.k, same_start);
  Matrix frame = Matrix::Zero(dimension, options_.k);
  for (Index i = 0; i < std::ssize(lines); ++i) frame.col(i) = lines[i].frame;
  return orthonormalized(frame);
}

// Searches that cannot afford another start climb from the best columns only if those are higher.
Maxima FrameSearch::raised_to_columns(const Vector& r, const Vector& s, Maxima maxima) const {
  const Maximum start = evaluated(r, s, best_lines(r, s, {}), coarse_tolerance);
  if (start.value <= maxima.list[0].value) return maxima;
  const Index count = std::ssize(maxima.list);
  maxima.list = highest_apart(joined(ascend_all(r, s, {start}, tolerance(), true), maxima.list),
                              count + 1, same_maximum);
  maxima.agreeing = std::min<Index>(maxima.agreeing, 1);
  return maxima;
}

std::vector<Maximum> FrameSearch::best_starts(const Vector& r, const Vector& s,
                                              const Effort& effort, const Matrix& lines) const {
  std::vector<Maximum> starts;
  for (Matrix& frame : moment_starts(projector_, r, s, options_.k, key_))
    starts.push_back({std::move(frame)});
  if (effort.candidates == 0) return highest_apart(std::move(starts), effort.starts, same_start);

  std::vector<Maximum> candidates(effort.candidates + 1);
  parallel_for(std::ssize(candidates), [&](Index i) {
    Stream stream(key_, i);
    candidates[i] = evaluated(
        r, s, i < effort.candidates ? random_frame(lines.rows(), lines.cols(), stream) : lines,
        coarse_tolerance);
  });
  return joined(
      starts, highest_apart(std::move(candidates), effort.starts - std::ssize(starts), same_start));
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
    Maximum& end = starts[i] = ascend(function, starts[i].frame, tolerance, steps_per_run / 2);
    // On a ridge in many dimensions the last digits come ever more slowly. Then a fresh run that
    // gains next to nothing shows the top.
    for (int run = 0; must_converge && !end.converged; ++run) {
      if (run == most_runs) throw SolverError("the search for the best frame did not converge");
      const double before = end.value;
      end = ascend(function, end.frame, tolerance, steps_per_run);
      end.converged = end.converged || end.value <= before * (1 + quick_tolerance);
    }
  });
  return starts;
}

Maxima FrameSearch::climb(const Vector& r, const Vector& s,
                          const std::vector<Maximum>& starts) const {
  const Index count = std::ssize(starts);
  auto ends = ascend_all(r, s, starts, std::max(tolerance(), warm_tolerance), true);
  Maxima maxima{highest_apart(std::move(ends), count, same_maximum), count};
  return is_regularized() ? maxima : raised_to_columns(r, s, std::move(maxima));
}

Maxima FrameSearch::search(const Vector& r, const Vector& s) const {
  if (sweeps()) {
    LineCost line(r, s, options_.p);
    const double gap = std::max(tolerance(), sweep_tolerance);
    return raised_to_columns(r, s, {sweep_plane(projector_, line, gap)});
  }
  if (!climbs())
    return {{evaluated(r, s, Matrix::Identity(options_.k, options_.k), thorough_tolerance)}};
  const Effort first = effort(r, s);
  if (options_.search == Search::rough) return search_with(r, s, first, {});
  if (first.candidates == 0) return raised_to_columns(r, s, search_with(r, s, first, {}));

  const Matrix lines = best_lines(
      r, s, highest_apart(shape_directions(projector_, r, s, key_), options_.k + 1, same_start));
  Maxima maxima = search_with(r, s, first, lines);
  if (maxima.agreeing > 1 || first.starts >= trusted_starts) return maxima;
  // Four times the starts, and twice the work after them.
  const Effort second{candidates_per_start * first.candidates,
                      4 * first.starts,
                      2 * first.finalists,
                      2 * first.hops,
                      first.rough,
                      first.fine};
  Maxima wider = search_with(r, s, second, lines);
  return wider.list[0].value >= maxima.list[0].value * (1 - warm_tolerance) ? wider : maxima;
}

Maxima FrameSearch::search_with(const Vector& r, const Vector& s, const Effort& effort,
                                const Matrix& lines) const {
  std::vector<Maximum> ends = best_starts(r, s, effort, lines);
  ends = ascend_all(r, s, std::move(ends), effort.rough, false);
  const auto hops = hops_from(std::ranges::max(ends, {}, &Maximum::value), effort.hops, key_);

  // Rough climbs to one maximum end about the root of their tolerance apart, and further on the
  // flat top of a regularised distance.
  std::vector<Maximum> finalists =
      highest_apart(joined(ends, ascend_all(r, s, hops, effort.rough, false)), effort.finalists,
                    (is_regularized() ? 10 : 1) * std::sqrt(effort.rough));
  // Those that are not worth following stay as they are, as starts for nearby problems.
  const Maximum best = finalists[0];
  const bool has_ridges = projector_.dimension() > ridge_dimension && !is_regularized();
  const auto rest =
      std::stable_partition(finalists.begin() + 1, finalists.end(), [&](const Maximum& end) {
        return end.value >= contender * best.value &&
               (!has_ridges || separation(end.frame, best.frame) > longest_hop);
      });
  std::vector<Maximum> tops =
      highest_apart(joined(ascend_all(r, s, {finalists.begin(), rest}, effort.fine, true),
                           {rest, finalists.end()}),
                    effort.finalists, same_maximum);
  const double level = std::min(tops[0].value * (1 - coarse_tolerance), best.value);
  const Index agreeing =
      std::ranges::count_if(ends, [&](const Maximum& end) { return end.value >= level; });
  return {std::move(tops), std::ssize(ends), std::max<Index>(agreeing, 1)};
}

}  // namespace pwinfer
