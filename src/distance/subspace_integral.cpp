#include "distance/integral.hpp"
#include "projection/plane.hpp"
#include "transport/exact/problems.hpp"

namespace pwinfer {
namespace {

// What batches use when the number is automatic: as many columns as the sliced distance has.
Index batch_frames(Index k) { return std::max<Index>(64 / k, 8); }

class SubspaceIntegral final : public Integral {
 public:
  using Integral::Integral;

 private:
  static void add_weighted(const ExactProblems& problems, const View& view, double p, Sums sums) {
    std::vector<PowerSum> costs(sums.size());
    problems.solve(view.points, costs);
    for (std::size_t b = 0; b < sums.size(); ++b)
      sums[b].add({costs[b].sum * view.weights[0], costs[b].unit}, p);
  }

  [[nodiscard]] Vector compute(const Batch& r, const Batch& s, const Batch& g,
                               const Batch& h) const override {
    const ExactProblems problems(p(), r, s, g, h);
    return average(problems.count(),
                   [&](const View& view, Sums sums) { add_weighted(problems, view, p(), sums); });
  }

  [[nodiscard]] Estimate compute_estimate(const Vector& r, const Vector& s,
                                          const Execution& execution) const override {
    const ExactProblems problem(p(), r, s, {}, {});
    const auto cost = [&](const View& view) {
      PowerSum sum;
      add_weighted(problem, view, p(), {&sum, 1});
      return sum;
    };
    return integrate(cost, execution);
  }
};

}  // namespace

std::unique_ptr<Distance> prepare_subspace_integral(const PointList& points,
                                                    const DistanceOptions& options) {
  const Index dimension = points.cols();
  const Index k = options.k;
  if (options.projections.size() > 0) {
    return std::make_unique<SubspaceIntegral>(
        Projector(points), given_frames(options.projections, options.projection_weights, k),
        options);
  }
  // Every frame shrinks a line by one factor, whose moments are known.
  if (const auto flat = options.n_projections == 0 ? flattened(points) : std::nullopt;
      flat && flat->cols() == 1) {
    const Matrix shrunk = *flat * embedding_factor(k, dimension, options.p);
    return prepare_sliced(shrunk, {.p = options.p});
  }
  const Index count = options.n_projections > 0 ? options.n_projections : batch_frames(k);
  return std::make_unique<SubspaceIntegral>(
      Projector(points), uniform_frames(dimension, k, count, Key(options.seed, "frames")), options);
}

}  // namespace pwinfer
