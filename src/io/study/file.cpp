#include "io/study/file.hpp"

#include "io/study/population_reader.hpp"
#include "pwinfer/input.hpp"

namespace pwinfer {
namespace {

// Every key, with a value of its type. Cells that can share work are neighbours in this order.
Record known_keys() {
  const Value whole = Index{};
  const Value real = 0.0;
  const Value text = std::string();
  return {{"kind", text},
          {"seed", whole},
          {"replications", whole},
          {"limit_draws", whole},
          {"population.space", text},
          {"population.size", whole},
          {"population.dimension", whole},
          {"population.shift", real},
          {"population.spread", real},
          {"population.shrink", real},
          {"population.weights", text},
          {"population.decay_r", real},
          {"population.decay_s", real},
          {"population.tolerance", real},
          {"population.separation", real},
          {"distance.name", text},
          {"distance.p", real},
          {"distance.k", whole},
          {"distance.lambda", real},
          {"distance.n_projections", whole},
          {"distance.projections", text},
          {"sampling.n", whole},
          {"sampling.m", whole},
          {"inference.support", text},
          {"inference.resamples", whole},
          {"inference.resample_exponent", real},
          {"inference.level", real},
          {"inference.test", text},
          {"inference.interval", text}};
}

class StudyReader {
 public:
  StudyReader(const TextFile& file, const Ranks& ranks) : keys_(file, known_keys(), ranks) {}

  Study read() {
    study_.kind = keys_.choice<StudyKind>("kind");
    study_.seed = keys_.bounded<Index>("seed", 1, 0, std::numeric_limits<Index>::max());
    study_.replications = keys_.bounded<Index>("replications", 20'000, 1, limits::replications);
    study_.limit_draws =
        keys_.bounded<Index>("limit_draws", study_.replications, 1, limits::replications);
    do {
      keys_.cell.clear();
      study_.cells.push_back(read_cell());
      study_.has_maxima |= is_maximum(study_.cells.back().distance->name);
    } while (keys_.advance());
    for (const auto& entry : known_keys()) {
      require(!keys_.has(entry.first) || keys_.used.contains(entry.first),
              "{}: {} has no meaning in this study", keys_.place(entry.first), entry.first);
    }
    study_.resolved = keys_.resolved(keys_.defaults);
    study_.fingerprint = keys_.data_key.with(study_.resolved).bits();
    return std::move(study_);
  }

 private:
  std::shared_ptr<const DistanceOptions> read_distance(const std::vector<std::string>& columns) {
    const auto first = std::ssize(keys_.cell);
    DistanceOptions options;
    options.seed = study_.seed;
    options.name = keys_.choice<DistanceName>("distance.name", options.name);
    options.p = keys_.bounded<double>("distance.p", options.p, 1, limits::order);
    options.k = keys_.bounded<Index>("distance.k", options.k, 1, std::ssize(columns));
    options.lambda = keys_.parameter<double>("distance.lambda", options.lambda);
    options.n_projections =
        keys_.bounded<Index>("distance.n_projections", 0, 0, limits::projections);
    const auto path = keys_.derived<std::string>("distance.projections", "");

    auto& shared = distances_[{keys_.since(first), columns}];
    if (shared) return shared;
    if (!path.empty()) {
      keys_.at("distance.projections", [&] {
        read_projections(keys_.beside_study(path), columns, options, {}, keys_.ranks);
      });
      keys_.data_key = keys_.data_key.with(options.projections).with(options.projection_weights);
    }
    keys_.at("distance", [&] { validate(options, std::ssize(columns)); });
    return shared = std::make_shared<const DistanceOptions>(std::move(options));
  }

  // A summary's column is there for all its cells or for none.
  template <class Method>
  Method method(const std::string& key, Method fallback) {
    const auto chosen = keys_.choice<Method>(key, fallback);
    require(chosen != Method::none || keys_.values(key).size() == 1,
            "{}: \"none\" cannot be part of a sweep", keys_.place(key));
    return chosen;
  }

  void read_inference(Cell& cell) {
    InferenceOptions& options = cell.inference;
    options.resamples =
        keys_.bounded<Index>("inference.resamples", options.resamples, 1, limits::replications);
    const std::string exponent = "inference.resample_exponent";
    if (study_.kind == StudyKind::bootstrap || keys_.has(exponent)) {
      const bool is_null = cell.separation == 0 && cell.distance->lambda == 0;
      options.resample_exponent = keys_.derived(exponent, is_null ? 0.5 : 1.0);
      keys_.at(exponent, [&] { return resample_sizes(cell.sizes, *options.resample_exponent); });
    }
    // A bootstrap study takes the other keys too, so that one [inference] table serves both kinds.
    if (study_.kind == StudyKind::bootstrap) {
      if (keys_.has("inference.level")) keys_.parameter<double>("inference.level");
      if (keys_.has("inference.test")) keys_.choice<TestMethod>("inference.test");
      if (keys_.has("inference.interval")) keys_.choice<IntervalMethod>("inference.interval");
      return;
    }
    cell.support = keys_.choice<Support>("inference.support", cell.support);
    options.level = keys_.bounded<double>("inference.level", options.level, 0, 1);
    options.test = method("inference.test", options.test);
    options.interval = method("inference.interval", options.interval);
    keys_.at("inference", [&] {
      validate(options, *cell.distance);
      require(options.test != TestMethod::none || options.interval != IntervalMethod::none,
              "a calibration needs a test or an interval");
    });
  }

  Cell read_cell() {
    Cell cell;
    const std::vector<std::string> columns = populations_.read_space(cell.space);
    cell.separation = keys_.bounded<double>("population.separation", 1, 0, 1);
    cell.distance = read_distance(columns);
    cell.sizes.n = keys_.bounded<Index>("sampling.n", {}, 1, limits::sample_size);
    cell.sizes.m = keys_.checked<Index>("sampling.m", keys_.derived("sampling.m", cell.sizes.n), 1,
                                        limits::sample_size);
    if (study_.kind != StudyKind::convergence) read_inference(cell);
    cell.parameters = keys_.cell;
    for (auto& bound : populations_.bounds(cell.space, cell.distance->p))
      cell.parameters.push_back(std::move(bound));
    return cell;
  }

  StudyKeys keys_;
  PopulationReader populations_{keys_};
  Study study_;
  std::map<std::pair<Record, std::vector<std::string>>, std::shared_ptr<const DistanceOptions>>
      distances_;
};

}  // namespace

Study parse_study(const TextFile& file, const Ranks& ranks) {
  return StudyReader(file, ranks).read();
}

// More draws and longer sweeps keep all that was done.
std::string difference(const std::string& other, const Study& study) {
  const Sweep saved({"a checkpoint's study", other}, known_keys());
  const Sweep current({"the study", study.resolved}, known_keys());
  for (const auto& [key, type] : known_keys()) {
    const bool counts_draws = key == "replications" || key == "limit_draws";
    const std::vector<Value> values = current.values(key);
    for (const Value& before : saved.values(key)) {
      if (counts_draws ? before > values.at(0) : std::ranges::count(values, before) == 0)
        return fmt::format("a different study, with `{}`", printable(assignment(key, {before})));
    }
    if (!saved.has(key) && current.has(key))
      return fmt::format("a different study, without `{}`", printable(assignment(key, values)));
  }
  return "this study with different input data";
}

}  // namespace pwinfer
