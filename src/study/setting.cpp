#include "study/setting.hpp"

#include "core/loops.hpp"
#include "core/memory.hpp"
#include "core/rounding.hpp"

namespace pwinfer {
namespace {

// With this many times a run's frames, the truth errs by a quarter of what its interval allows for.
constexpr Index truth_frames = 16;

}  // namespace

Setting::Setting(const Study& study, const Cell& cell)
    : first_cell(cell), population(make_population(cell.space, cell.separation, study.seed)) {
  DistanceOptions options = *cell.distance;
  // A batch of draws is held as weights and directions, and again in its solver's layout.
  const Index points = population.points.rows();
  if (study.kind != StudyKind::calibration)
    require_memory(96 * static_cast<double>(points * batch_size(points)), "a block of draws",
                   "use a smaller population.size");
  // A calibration's intervals aim at the distance over all frames, whichever ones they use.
  const bool is_calibration = study.kind == StudyKind::calibration;
  if (is_calibration)
    options.n_projections = std::min(truth_frames * options.n_projections, limits::projections);
  distance = prepare_distance(population.points, options);
  estimate = distance->estimate(population.r, population.s);
  // A law's values all use one set of frames, as many as the population's value needs.
  if (!is_calibration && options.n_projections == 0 && distance->random_frames() > 0) {
    options.n_projections = estimate.n_projections;
    distance = prepare_distance(population.points, options);
    estimate = distance->estimate(population.r, population.s);
  }
  if (options.name != DistanceName::wasserstein)
    require_digits(SampleView::of(population), estimate.value);
  if (estimate.value > 0) centre = estimate.value;
}

const WarmStart& Setting::warm_start(Key key, const Vector& r, const Vector& s, Sizes sizes) {
  const std::uint64_t seed = key.with("pilot").bits();
  if (pilots.contains(seed)) return pilots[seed];
  const std::shared_ptr<const Distance> warm = distance->started_from(r, s);
  if (!warm) return pilots[seed];
  constexpr Index replications = 128;  // one block, which shows a miss rate of a few percent
  constexpr double shortfall = 1e-7;   // what a warm climb's earlier stop costs on a ridge
  const auto solved_by = [&](const Distance& method) -> Eigen::ArrayXd {
    return finite_sample_law(method, r, s, sizes, 0.0, {replications, seed});
  };
  const double least = 1 - std::max(shortfall, distance->accuracy());
  const Index misses = (solved_by(*warm) < least * solved_by(*distance)).count();
  return pilots[seed] = {misses == 0 ? warm : nullptr, misses};
}

bool Setting::serves(const Cell& other) const {
  return first_cell.space == other.space && first_cell.separation == other.separation &&
         first_cell.distance == other.distance;
}

}  // namespace pwinfer
