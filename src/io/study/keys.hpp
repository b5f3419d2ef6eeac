#pragma once

#include <filesystem>
#include <set>

#include "core/random.hpp"
#include "io/study/sweep.hpp"
#include "pwinfer/names.hpp"

namespace pwinfer {

/// Reads a study's keys for one cell after another, and records what was read.
class StudyKeys : public Sweep {
 public:
  StudyKeys(const TextFile& file, const Record& known, const Ranks& readers)
      : Sweep(file, known),
        ranks(readers),
        folder_(std::filesystem::path(file.name).parent_path()) {}

  /// Reads a key and records it as a parameter of the cell.
  template <class T>
  T parameter(const std::string& key, std::optional<T> fallback = {}) {
    const std::optional<T> given = get<T>(key);
    require(given || fallback, "{}: {} is missing", place(key), key);
    if (used.insert(key).second && !given) defaults.emplace_back(key, *fallback);
    cell.emplace_back(key.substr(key.find('.') + 1), given ? *given : *fallback);
    return given ? *given : *fallback;
  }

  /// The same for a default that differs between cells, which the resolved text must leave open.
  template <class T>
  T derived(const std::string& key, T fallback) {
    used.insert(key);
    return parameter<T>(key, fallback);
  }

  template <class T>
  T checked(const std::string& key, T value, T least, T most) const {
    require(value >= least && value <= most, "{}: {} must be from {} to {}, not {}", place(key),
            key, least, most, value);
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
    return at(key, [&] { return named<Enum>(name); });
  }

  [[nodiscard]] std::string beside_study(const std::string& path) const {
    return (folder_.empty() && path == "-" ? "." / std::filesystem::path(path) : folder_ / path)
        .string();
  }

  /// The cell's parameters from that one on.
  [[nodiscard]] Record since(Index first) const { return {cell.begin() + first, cell.end()}; }

  const Ranks& ranks;  ///< that read the study's other files
  Record cell;
  Record defaults;
  std::set<std::string> used;
  Key data_key{0, "study"};  ///< of those files' contents

 private:
  std::filesystem::path folder_;
};

}  // namespace pwinfer
