#include "distance/frame_cost.hpp"
#include "distance/in_place.hpp"
#include "transport/exact/problems.hpp"

namespace pwinfer {
namespace {

class Wasserstein final : public Distance {
 public:
  Wasserstein(const PointList& points, const DistanceOptions& options)
      : Distance(points.rows(), options.p),
        lambda_(options.lambda),
        unit_(points.unit()),
        points_((points.matrix().rowwise() - points.centre().transpose()) * (1 / unit_)) {}

 private:
  [[nodiscard]] Vector compute(const Batch& r, const Batch& s, const Batch& g,
                               const Batch& h) const override {
    if (lambda_ == 0) return unit_ * ExactProblems(p(), r, s, g, h).roots(points_);
    const auto cost = [&](Index b) {
      return entropic_cost(r.col(b), s.col(b), p(), lambda_, unit_);
    };
    if (r.cols() == 1 && g.size() > 0) return unit_ * cost(0)->derivatives(points_, g, h);
    return unit_ * solve_each(r.cols(), [&](Index b) {
             return g.size() > 0 ? cost(b)->derivatives(points_, g.col(b), h.col(b))[0]
                                 : cost(b)->value(points_, 1e-12, nullptr);
           });
  }

  [[nodiscard]] Estimate compute_estimate(const Vector& r, const Vector& s,
                                          const Execution& /*execution*/) const override {
    return {.value = compute(r, s, {}, {})[0], .n_projections = 1};
  }

  double lambda_;
  double unit_;
  Matrix points_;
};

}  // namespace

std::unique_ptr<Distance> prepare_wasserstein(const PointList& points,
                                              const DistanceOptions& options) {
  return std::make_unique<Wasserstein>(points, options);
}

}  // namespace pwinfer
