#include "study/runner.hpp"

#include <map>
#include <numeric>

#include "inference/pair_sampler.hpp"

namespace pwinfer {
namespace {

// A population with its prepared distance. Neighbouring cells share it, and its draws.
struct Setting {
  Setting(const Cell& first, std::uint64_t seed)
      : cell(first),
        population(make_population(cell.space, cell.separation, seed)),
        space_key(Key(seed, "space").with(population.points)),
        key(space_key.with(population.r).with(population.s)) {
    DistanceOptions options = *cell.distance;
    distance = prepare_distance(population.points, options);
    // All of a cell's values use one set of frames: as many as the population's value needs.
    estimate = distance->estimate(population.r, population.s);
    if (!estimate.exact && options.n_projections == 0) {
      options.n_projections = estimate.n_projections;
      distance = prepare_distance(population.points, options);
      estimate = distance->estimate(population.r, population.s);
    }
    distance_key = key.with(options.p)
                       .with(options.n_projections)
                       .with(options.projections)
                       .with(options.projection_weights)
                       .bits();
    centre = centre_of(*distance, population.r, population.s);
  }

  [[nodiscard]] bool serves(const Cell& other) const {
    return cell.space == other.space && cell.separation == other.separation &&
           cell.distance == other.distance;
  }

  const Cell& cell;
  Samples population;
  Key space_key;
  Key key;
  std::uint64_t distance_key = 0;
  std::unique_ptr<Distance> distance;
  Estimate estimate;
  std::optional<double> centre;
  std::map<std::string, Dataset> latest;
};

Dataset dataset(std::string name, Key key, Matrix values, bool is_matrix = false) {
  const std::uint64_t identity = key.with(name).bits();
  return {std::move(name), identity, std::make_shared<const Matrix>(std::move(values)), is_matrix};
}

// The draws of that name and key, which the previous cell may have made already.
const Matrix& draws(Setting& setting, CellResult& result, const std::string& name, Key key,
                    const std::function<Vector(std::uint64_t)>& compute) {
  const Key identity = key.with(static_cast<Index>(setting.distance_key));
  Dataset& kept = setting.latest[name];
  if (!kept.values || kept.identity != identity.with(name).bits()) {
    kept = dataset(name, identity, compute(key.bits()));
  }
  result.datasets.push_back(kept);
  return *kept.values;
}

CellResult run_cell(const Study& study, const Cell& cell, Setting& setting,
                    const Execution& execution) {
  const Samples& population = setting.population;
  const Distance& distance = *setting.distance;
  const Sizes sizes = cell.sizes;
  CellResult result{
      cell.parameters,
      {},
      {dataset("points", setting.space_key, population.points, true),
       dataset("r", setting.key, population.r), dataset("s", setting.key, population.s)}};
  result.attributes.emplace_back("population_value", setting.estimate.value);
  result.attributes.emplace_back("frames", setting.estimate.n_projections);
  const bool is_root = execution.ranks->rank() == 0;
  const auto compare = [&](const char* name, const Matrix& a, const Matrix& b) {
    if (is_root) result.results.emplace_back(name, kolmogorov_smirnov(a, b));
  };

  const Key sample_key = setting.key.with(sizes.n).with(sizes.m);
  const Matrix& finite = draws(setting, result, "finite", sample_key, [&](std::uint64_t seed) {
    return finite_sample_law(distance, population.r, population.s, sizes, setting.centre,
                             {study.replications, seed}, execution.part(0, 0.7));
  });
  const Index divisor = std::gcd(sizes.n, sizes.m);
  const Sizes ratio{sizes.n / divisor, sizes.m / divisor};
  const Matrix& limit = draws(setting, result, "limit", setting.key.with(ratio.n).with(ratio.m),
                              [&](std::uint64_t seed) {
                                return limit_law(distance, population.r, population.s, ratio,
                                                 {study.limit_draws, seed}, execution.part(0.7, 1));
                              });
  compare("ks", finite, limit);
  if (study.kind == StudyKind::convergence) return result;

  const BatchPair observed =
      PairSampler(population.r, population.s, sizes, sample_key.bits()).frequencies(0, 1);
  result.datasets.push_back(dataset("r_hat", sample_key, observed.r));
  result.datasets.push_back(dataset("s_hat", sample_key, observed.s));
  const Sizes resample = resample_sizes(sizes, cell.resample_exponent.value_or(1));
  const Key resample_key = sample_key.with("bootstrap").with(resample.n).with(cell.resamples);
  const Matrix& bootstrap =
      draws(setting, result, "bootstrap", resample_key, [&](std::uint64_t seed) {
        const auto centre =
            setting.centre ? std::optional(distance.value(observed.r, observed.s)) : std::nullopt;
        return finite_sample_law(distance, observed.r, observed.s, resample, centre,
                                 {cell.resamples, seed}, execution.part(1, 1));
      });
  compare("ks_bootstrap_finite", bootstrap, finite);
  compare("ks_bootstrap_limit", bootstrap, limit);
  return result;
}

}  // namespace

void run_cells(const Study& study, const Execution& execution,
               const std::function<void(const CellResult&)>& store) {
  std::optional<Setting> setting;
  const auto count = static_cast<double>(study.cells.size());
  double done = 0;
  for (const Cell& cell : study.cells) {
    if (!setting || !setting->serves(cell)) setting.emplace(cell, study.seed);
    const CellResult result =
        run_cell(study, cell, *setting, execution.part(done / count, (done + 1) / count));
    execution.ranks->on_root([&] { store(result); });
    ++done;
  }
}

}  // namespace pwinfer
