#include <Eigen/Eigenvalues>
#include <mutex>

#include "core/loops.hpp"
#include "core/power_sum.hpp"
#include "distance/frame_search.hpp"
#include "pwinfer/error.hpp"

namespace pwinfer {
namespace {

// This many tied maxima are taken for a continuum, which no list can stand for.
constexpr std::size_t continuum_ties = 7;

class Robust final : public Distance {
 public:
  Robust(std::shared_ptr<const FrameSearch> search, Index size, double p,
         std::vector<Maximum> starts = {})
      : Distance(size, p), search_(std::move(search)), starts_(std::move(starts)) {}

  [[nodiscard]] double accuracy() const override { return search_->accuracy(); }

  [[nodiscard]] std::unique_ptr<Distance> started_from(const Vector& r,
                                                       const Vector& s) const override {
    if (!search_->climbs()) return nullptr;
    std::vector<Maximum> starts = remembered_maxima(r, s).list;
    // Where the value is zero every frame is a maximum, and none is a good start.
    if (starts[0].value == 0) return nullptr;
    return std::make_unique<Robust>(search_, size(), p(), std::move(starts));
  }

 private:
  [[nodiscard]] Maxima maxima(const Vector& r, const Vector& s) const {
    return starts_.empty() ? search_->search(r, s) : search_->climb(r, s, starts_);
  }

  // Blocks of limit draws all ask about one pair.
  [[nodiscard]] Maxima remembered_maxima(const Vector& r, const Vector& s) const {
    const std::scoped_lock lock(memory_.mutex);
    if (memory_.r.size() == 0 || memory_.r != r || memory_.s != s) {
      memory_.maxima = maxima(r, s);
      memory_.r = r;
      memory_.s = s;
    }
    return memory_.maxima;
  }

  [[nodiscard]] Vector compute(const Batch& r, const Batch& s, const Batch& g,
                               const Batch& h) const override {
    const double unit = search_->projector().unit();
    if (r.cols() == 1) {
      const Maxima found = remembered_maxima(r, s);
      return unit *
             (g.size() > 0 ? slopes(r, s, found, g, h) : Vector::Constant(1, found.list[0].value));
    }
    return unit * solve_each(r.cols(), [&](Index b) {
             const Maxima found = maxima(r.col(b), s.col(b));
             return g.size() > 0 ? slopes(r.col(b), s.col(b), found, g.col(b), h.col(b))[0]
                                 : found.list[0].value;
           });
  }

  // The largest derivative over the maximising frames (Theorem 4).
  [[nodiscard]] Vector slopes(const Vector& r, const Vector& s, const Maxima& found, const Batch& g,
                              const Batch& h) const {
    const double value = found.list[0].value;
    std::vector<Maximum> ties = found.list;
    std::erase_if(ties,
                  [&](const Maximum& other) { return other.value < value * (1 - accuracy()); });
    const bool is_whole = ties[0].frame.rows() == ties[0].frame.cols();
    Vector best = Vector::Constant(g.cols(), -HUGE_VAL);
    if (!is_whole && (value == 0 || ties.size() >= continuum_ties)) {
      parallel_for(g.cols(), [&](Index b) { best[b] = secant(r, s, value, g.col(b), h.col(b)); });
      return best;
    }
    RawBuffer storage;
    for (const Maximum& tie : ties) {
      best = best.cwiseMax(
          search_->cost(r, s)->derivatives(search_->projector().project(tie.frame, storage), g, h));
    }
    return best;
  }

  // A whole search after a short step. At a value of zero T is linear along it, and this is exact.
  [[nodiscard]] double secant(const Vector& r, const Vector& s, double value, const Vector& g,
                              const Vector& h) const {
    const double length = g.lpNorm<1>() + h.lpNorm<1>();
    if (length == 0) return 0;
    const double least =
        std::min((r.array() > 0).select(r, 1).minCoeff(), (s.array() > 0).select(s, 1).minCoeff());
    const double step = std::clamp(least / 4, 1e-8, 1e-4) / length;
    const double moved =
        search_
            ->search(normalized((r + step * g).cwiseMax(0)), normalized((s + step * h).cwiseMax(0)))
            .list[0]
            .value;
    PowerSum change{1, moved};
    if (value > 0) change.add({-1, value}, p());
    return moved == 0 && value == 0 ? 0 : change.root(p(), step);
  }

  [[nodiscard]] Estimate compute_estimate(const Vector& r, const Vector& s,
                                          const Execution& /*execution*/) const override {
    const Maxima found = search_->search(r, s);
    return {.value = search_->projector().unit() * found.list[0].value,
            .n_projections = 1,
            .frame = oriented(found.list[0].frame, r, s),
            .starts = found.starts,
            .agreeing_starts = found.agreeing};
  }

  // The span's principal axes, each pointing from r's mean to s's, or else with its largest entry
  // positive.
  [[nodiscard]] Matrix oriented(Matrix frame, const Vector& r, const Vector& s) const {
    const Projector& projector = search_->projector();
    if (frame.cols() > 1) {
      RawBuffer storage;
      const Vector pooled = (r + s) / 2;
      Matrix points = projector.project(frame, storage);
      points.rowwise() -= (pooled.transpose() * points).eval();
      const Eigen::SelfAdjointEigenSolver<Matrix> axes(points.transpose() * pooled.asDiagonal() *
                                                       points);
      frame = frame * axes.eigenvectors().rowwise().reverse();
    }
    const Vector shift = projector.pull_back(s - r);
    for (auto axis : frame.colwise()) {
      Index largest = 0;
      axis.cwiseAbs().maxCoeff(&largest);
      const double along = axis.dot(shift);
      if ((std::abs(along) > 1e-5 * shift.norm() + 1e-14 ? along : axis[largest]) < 0) axis *= -1;
    }
    return frame;
  }

  struct Memory {
    std::mutex mutex;
    Vector r;
    Vector s;
    Maxima maxima;
  };

  std::shared_ptr<const FrameSearch> search_;
  std::vector<Maximum> starts_;
  mutable Memory memory_;
};

}  // namespace

std::unique_ptr<Distance> prepare_robust(const PointList& points, const DistanceOptions& options) {
  return std::make_unique<Robust>(std::make_shared<const FrameSearch>(points, options),
                                  points.rows(), options.p);
}

}  // namespace pwinfer
