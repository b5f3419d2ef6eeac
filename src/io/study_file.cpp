#include "io/study_file.hpp"

#include <filesystem>
#include <set>

#include "core/random.hpp"
#include "io/sweep.hpp"
#include "pwinfer/input.hpp"
#include "study/countable.hpp"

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

struct SpaceFile {
  std::shared_ptr<const Samples> samples;
  std::uint64_t hash = 0;
  std::vector<std::string> columns;
};

class StudyReader {
 public:
  StudyReader(const TextFile& file, const Ranks& ranks)
      : sweep_(file, known_keys()),
        folder_(std::filesystem::path(file.name).parent_path()),
        ranks_(ranks) {}

  Study read() {
    study_.kind = choice<StudyKind>("kind");
    study_.seed = bounded<Index>("seed", 1, 0, std::numeric_limits<Index>::max());
    study_.replications = bounded<Index>("replications", 20'000, 1, limits::replications);
    study_.limit_draws =
        bounded<Index>("limit_draws", study_.replications, 1, limits::replications);
    do {
      parameters_.clear();
      study_.cells.push_back(read_cell());
      study_.has_maxima |= is_maximum(study_.cells.back().distance->name);
    } while (sweep_.advance());
    for (const auto& entry : known_keys()) {
      require(!sweep_.has(entry.first) || used_.contains(entry.first),
              "{}: {} has no meaning in this study", sweep_.place(entry.first), entry.first);
    }
    study_.resolved = sweep_.resolved(defaults_);
    study_.fingerprint = data_key_.with(study_.resolved).bits();
    return std::move(study_);
  }

 private:
  // Reads a key and records it as a parameter of the cell.
  template <class T>
  T parameter(const std::string& key, std::optional<T> fallback = {}) {
    const std::optional<T> given = sweep_.get<T>(key);
    require(given || fallback, "{}: {} is missing", sweep_.place(key), key);
    if (used_.insert(key).second && !given) defaults_.emplace_back(key, *fallback);
    parameters_.emplace_back(key.substr(key.find('.') + 1), given ? *given : *fallback);
    return given ? *given : *fallback;
  }

  // The same for a default that differs between cells, which the resolved text must leave open.
  template <class T>
  T derived(const std::string& key, T fallback) {
    used_.insert(key);
    return parameter<T>(key, fallback);
  }

  template <class T>
  T checked(const std::string& key, T value, T least, T most) const {
    require(value >= least && value <= most, "{}: {} must be from {} to {}, not {}",
            sweep_.place(key), key, least, most, value);
    return value;
  }

  template <class T>
  T bounded(const std::string& key, std::optional<T> fallback, T least, T most) {
    return checked(key, parameter<T>(key, fallback), least, most);
  }

  template <class Enum>
  Enum choice(const std::string& key, std::optional<Enum> fallback = {}) {
    const auto name =
        parameter<std::string>(key, fallback ? std::optional(name_of(*fallback)) : std::nullopt);
    return sweep_.at(key, [&] { return named<Enum>(name); });
  }

  [[nodiscard]] std::string beside_study(const std::string& path) const {
    return (folder_.empty() && path == "-" ? "." / std::filesystem::path(path) : folder_ / path)
        .string();
  }

  SpaceFile space_from(Samples samples, std::vector<std::string> columns) {
    const Key key = Key(0, "file").with(samples.points).with(samples.r).with(samples.s);
    data_key_ = data_key_.with(static_cast<Index>(key.bits()));
    return {std::make_shared<const Samples>(std::move(samples)), key.bits(), std::move(columns)};
  }

  const SpaceFile& space_file(const std::string& path) {
    SpaceFile& file = space_files_[path];
    if (file.samples) return file;
    Input input = sweep_.at("population.space", [&] {
      return read_input({.paths = {beside_study(path)}, .weights = {"r", "s"}}, ranks_);
    });
    require(input.groups[0].dropped == 0, "{}: {} has missing values",
            sweep_.place("population.space"), path);
    return file = space_from(std::move(input.samples), input.columns);
  }

  std::vector<std::string> read_countable(SpaceOptions& space) {
    const auto first = std::ssize(parameters_);
    Countable& sequence = countable_.emplace();
    sequence.dimension = bounded<Index>("population.dimension", sequence.dimension, 1, 1000);
    sequence.shrink = bounded<double>("population.shrink", sequence.shrink, 0, 10);
    sequence.weights = choice<WeightLaw>("population.weights", sequence.weights);
    const auto decay = [&](const std::string& key) {
      const auto value = parameter<double>(key);
      sweep_.at(key, [&] { validate_decay(sequence.weights, value); });
      return value;
    };
    sequence.decay_r = decay("population.decay_r");
    sequence.decay_s = decay("population.decay_s");
    sequence.tolerance = bounded<double>("population.tolerance", sequence.tolerance, 1e-7, 1);
    SpaceFile& file = sequences_[Record(parameters_.begin() + first, parameters_.end())];
    if (!file.samples)
      file = space_from(sweep_.at("population.tolerance", [&] { return truncated(sequence); }),
                        std::vector<std::string>(sequence.dimension));
    return use_file(file, space);
  }

  std::vector<std::string> use_file(const SpaceFile& file, SpaceOptions& space) {
    space.file = file.samples;
    space.file_hash = file.hash;
    parameters_.emplace_back("size", point_count(space));
    return file.columns;
  }

  // Returns the names of the coordinates.
  std::vector<std::string> read_space(SpaceOptions& space) {
    space.name = parameter<std::string>("population.space");
    const auto family = [](const Value& name) {
      return std::pair(is_cloud(std::get<std::string>(name)), name == Value("countable"));
    };
    for (const Value& other : sweep_.values("population.space")) {
      require(family(other) == family(space.name),
              "{}: spaces with different keys cannot share a sweep",
              sweep_.place("population.space"));
    }
    if (space.name == "countable") return read_countable(space);
    if (!is_built_in(space.name)) return use_file(space_file(space.name), space);
    if (is_cloud(space.name)) {
      space.size = parameter<Index>("population.size", 100'000);
      space.dimension = bounded<Index>("population.dimension", 1, 1, 1000);
      space.shift = bounded<double>("population.shift", 0, -100, 100);
      space.spread = bounded<double>("population.spread", 1, 0, 20);
    } else {
      space.size = parameter<Index>("population.size");
    }
    return std::vector<std::string>(
        sweep_.at("population.size", [&] { return checked_dimension(space); }));
  }

  std::shared_ptr<const DistanceOptions> read_distance(const std::vector<std::string>& columns) {
    const auto first = std::ssize(parameters_);
    DistanceOptions options;
    options.seed = study_.seed;
    options.name = choice<DistanceName>("distance.name", options.name);
    options.p = bounded<double>("distance.p", options.p, 1, limits::order);
    options.k = bounded<Index>("distance.k", options.k, 1, std::ssize(columns));
    options.lambda = parameter<double>("distance.lambda", options.lambda);
    options.n_projections = bounded<Index>("distance.n_projections", 0, 0, limits::projections);
    const auto path = derived<std::string>("distance.projections", "");

    auto& shared = distances_[{Record(parameters_.begin() + first, parameters_.end()), columns}];
    if (shared) return shared;
    if (!path.empty()) {
      sweep_.at("distance.projections",
                [&] { read_projections(beside_study(path), columns, options, {}, ranks_); });
      data_key_ = data_key_.with(options.projections).with(options.projection_weights);
    }
    sweep_.at("distance", [&] { validate(options, std::ssize(columns)); });
    return shared = std::make_shared<const DistanceOptions>(std::move(options));
  }

  // A summary's column is there for all its cells or for none.
  template <class Method>
  Method method(const std::string& key, Method fallback) {
    const auto chosen = choice<Method>(key, fallback);
    require(chosen != Method::none || sweep_.values(key).size() == 1,
            "{}: \"none\" cannot be part of a sweep", sweep_.place(key));
    return chosen;
  }

  void read_inference(Cell& cell) {
    InferenceOptions& options = cell.inference;
    options.resamples =
        bounded<Index>("inference.resamples", options.resamples, 1, limits::replications);
    const std::string exponent = "inference.resample_exponent";
    if (study_.kind == StudyKind::bootstrap || sweep_.has(exponent)) {
      const bool is_null = cell.separation == 0 && cell.distance->lambda == 0;
      options.resample_exponent = derived(exponent, is_null ? 0.5 : 1.0);
      sweep_.at(exponent, [&] { return resample_sizes(cell.sizes, *options.resample_exponent); });
    }
    // A bootstrap study takes the other keys too, so that one [inference] table serves both kinds.
    if (study_.kind == StudyKind::bootstrap) {
      if (sweep_.has("inference.level")) parameter<double>("inference.level");
      if (sweep_.has("inference.test")) choice<TestMethod>("inference.test");
      if (sweep_.has("inference.interval")) choice<IntervalMethod>("inference.interval");
      return;
    }
    cell.support = choice<Support>("inference.support", cell.support);
    options.level = bounded<double>("inference.level", options.level, 0, 1);
    options.test = method("inference.test", options.test);
    options.interval = method("inference.interval", options.interval);
    sweep_.at("inference", [&] {
      validate(options, *cell.distance);
      require(options.test != TestMethod::none || options.interval != IntervalMethod::none,
              "a calibration needs a test or an interval");
    });
  }

  Cell read_cell() {
    Cell cell;
    const std::vector<std::string> columns = read_space(cell.space);
    cell.separation = bounded<double>("population.separation", 1, 0, 1);
    cell.distance = read_distance(columns);
    cell.sizes.n = bounded<Index>("sampling.n", {}, 1, limits::sample_size);
    cell.sizes.m =
        checked<Index>("sampling.m", derived("sampling.m", cell.sizes.n), 1, limits::sample_size);
    if (study_.kind != StudyKind::convergence) read_inference(cell);
    cell.parameters = parameters_;
    if (countable_) {
      for (auto& bound : truncation_bounds(*countable_, point_count(cell.space), cell.distance->p))
        cell.parameters.push_back(std::move(bound));
    }
    return cell;
  }

  Sweep sweep_;
  std::filesystem::path folder_;
  const Ranks& ranks_;
  Study study_;
  Record parameters_;
  Record defaults_;
  std::set<std::string> used_;
  Key data_key_{0, "study"};
  std::map<std::string, SpaceFile> space_files_;
  std::map<Record, SpaceFile> sequences_;
  std::optional<Countable> countable_;
  std::map<std::pair<Record, std::vector<std::string>>, std::shared_ptr<const DistanceOptions>>
      distances_;
};

}  // namespace

Study parse_study(const TextFile& file, const Ranks& ranks) {
  return StudyReader(file, ranks).read();
}

}  // namespace pwinfer
