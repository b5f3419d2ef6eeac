#include "io/study/population_reader.hpp"

#include "pwinfer/input.hpp"

namespace pwinfer {

PopulationReader::SpaceFile PopulationReader::space_from(Samples samples,
                                                         std::vector<std::string> columns) {
  const Key key = Key(0, "file").with(samples.points).with(samples.r).with(samples.s);
  keys_.data_key = keys_.data_key.with(static_cast<Index>(key.bits()));
  return {std::make_shared<const Samples>(std::move(samples)), key.bits(), std::move(columns)};
}

const PopulationReader::SpaceFile& PopulationReader::space_file(const std::string& path) {
  SpaceFile& file = space_files_[path];
  if (file.samples) return file;
  Input input = keys_.at("population.space", [&] {
    return read_input({.paths = {keys_.beside_study(path)}, .weights = {"r", "s"}}, keys_.ranks);
  });
  require(input.groups[0].dropped == 0, "{}: {} has missing values",
          keys_.place("population.space"), path);
  return file = space_from(std::move(input.samples), input.columns);
}

std::vector<std::string> PopulationReader::read_countable(SpaceOptions& space) {
  const auto first = std::ssize(keys_.cell);
  Countable& sequence = countable_.emplace();
  sequence.dimension = keys_.bounded<Index>("population.dimension", sequence.dimension, 1, 1000);
  sequence.shrink = keys_.bounded<double>("population.shrink", sequence.shrink, 0, 10);
  sequence.weights = keys_.choice<WeightLaw>("population.weights", sequence.weights);
  const auto decay = [&](const std::string& key) {
    const auto value = keys_.parameter<double>(key);
    keys_.at(key, [&] { validate_decay(sequence.weights, value); });
    return value;
  };
  sequence.decay_r = decay("population.decay_r");
  sequence.decay_s = decay("population.decay_s");
  sequence.tolerance = keys_.bounded<double>("population.tolerance", sequence.tolerance, 1e-7, 1);
  SpaceFile& file = sequences_[keys_.since(first)];
  if (!file.samples)
    file = space_from(keys_.at("population.tolerance", [&] { return truncated(sequence); }),
                      std::vector<std::string>(sequence.dimension));
  return use_file(file, space);
}

std::vector<std::string> PopulationReader::use_file(const SpaceFile& file, SpaceOptions& space) {
  space.file = file.samples;
  space.file_hash = file.hash;
  keys_.cell.emplace_back("size", point_count(space));
  return file.columns;
}

std::vector<std::string> PopulationReader::read_space(SpaceOptions& space) {
  space.name = keys_.parameter<std::string>("population.space");
  const auto family = [](const Value& name) {
    return std::pair(is_cloud(std::get<std::string>(name)), name == Value("countable"));
  };
  for (const Value& other : keys_.values("population.space")) {
    require(family(other) == family(space.name),
            "{}: spaces with different keys cannot share a sweep", keys_.place("population.space"));
  }
  if (space.name == "countable") return read_countable(space);
  if (!is_built_in(space.name)) return use_file(space_file(space.name), space);
  if (is_cloud(space.name)) {
    space.size = keys_.parameter<Index>("population.size", 100'000);
    space.dimension = keys_.bounded<Index>("population.dimension", 1, 1, 1000);
    space.shift = keys_.bounded<double>("population.shift", 0, -100, 100);
    space.spread = keys_.bounded<double>("population.spread", 1, 0, 20);
  } else {
    space.size = keys_.parameter<Index>("population.size");
  }
  return std::vector<std::string>(
      keys_.at("population.size", [&] { return checked_dimension(space); }));
}

}  // namespace pwinfer
