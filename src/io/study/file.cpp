#include "io/study/file.hpp"

#include "io/study/population_reader.hpp"
#include "pwinfer/request.hpp"

namespace pwinfer {
namespace {

// The keys that are also options. A key's name after its table is the option's, but for the first.
constexpr std::array distance_keys{"distance.name", "distance.p", "distance.k", "distance.lambda",
                                   "distance.n_projections"};
constexpr std::array inference_keys{"inference.resamples", "inference.resample_exponent",
                                    "inference.level", "inference.test", "inference.interval"};

// A study compares distances, so its test is their own.
Request study_defaults() {
  Request request;
  request.options.inference.test = TestMethod::permutation;
  return request;
}

const Option& option_for(const std::vector<Option>& options, std::string_view key) {
  const std::string_view name =
      key == distance_keys[0] ? "distance" : key.substr(key.find('.') + 1);
  return *std::ranges::find(options, name, &Option::name);
}

// Every key, with a value of its type. Cells that can share work are neighbours in this order.
Record known_keys() {
  const Value whole = Index{};
  const Value real = 0.0;
  const Value text = std::string();
  Record keys{{"kind", text},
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
              {"population.separation", real}};
  Request defaults = study_defaults();
  const std::vector<Option> options = options_of(defaults);
  for (const char* key : distance_keys) keys.emplace_back(key, option_for(options, key).value);
  keys.insert(keys.end(), {{"distance.projections", text},
                           {"sampling.n", whole},
                           {"sampling.m", whole},
                           {"inference.support", text}});
  for (const char* key : inference_keys) keys.emplace_back(key, option_for(options, key).value);
  return keys;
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
  // Reads a key into the request, with the option's default.
  void read_option(const std::string& key) {
    const Option& option = option_for(options_, key);
    std::visit(
        [&]<class T>(const T& fallback) {
          const std::string word = fmt::format("{}", keys_.parameter<T>(key, fallback));
          keys_.at(key, [&] { option.set({word}); });
        },
        option.value);
  }

  std::shared_ptr<const DistanceOptions> read_distance(const std::vector<std::string>& columns) {
    const auto first = std::ssize(keys_.cell);
    DistanceOptions& options = request_.options.distance = {.seed = study_.seed};
    // The defaults suit any earlier key, so a fault lies with the last one read.
    for (const char* key : distance_keys) {
      read_option(key);
      keys_.at(key, [&] { validate(options, std::ssize(columns)); });
    }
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

  void read_inference(Cell& cell) {
    InferenceOptions& options =
        request_.options.inference = {TestMethod::none, IntervalMethod::none};
    const bool is_calibration = study_.kind == StudyKind::calibration;
    const auto read = [&](const std::string& key) {
      read_option(key);
      if (is_calibration || key == inference_keys[0])
        keys_.at(key, [&] { validate(options, *cell.distance); });
    };
    read("inference.resamples");
    const std::string exponent = "inference.resample_exponent";
    if (study_.kind == StudyKind::bootstrap || keys_.has(exponent)) {
      const bool is_null = cell.separation == 0 && cell.distance->lambda == 0;
      options.resample_exponent = keys_.derived(exponent, is_null ? 0.5 : 1.0);
      keys_.at(exponent, [&] { return resample_sizes(cell.sizes, *options.resample_exponent); });
    }
    if (is_calibration) cell.support = keys_.choice<Support>("inference.support", cell.support);
    // A bootstrap study takes these too, so that one [inference] table serves both kinds.
    for (const char* key : {"inference.level", "inference.test", "inference.interval"}) {
      if (!is_calibration && !keys_.has(key)) continue;
      read(key);
      // A summary's column is there for all its cells or for none.
      require(!is_calibration || keys_.cell.back().second != Value("none") ||
                  keys_.values(key).size() == 1,
              "{}: \"none\" cannot be part of a sweep", keys_.place(key));
    }
    require(!is_calibration || options.test != TestMethod::none ||
                options.interval != IntervalMethod::none,
            "{}: a calibration needs a test or an interval", keys_.place("inference"));
    cell.inference = options;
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

  Request request_ = study_defaults();
  const std::vector<Option> options_ = options_of(request_);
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
