#pragma once

#include <map>
#include <optional>

#include "core/require.hpp"
#include "io/text.hpp"
#include "pwinfer/record.hpp"

namespace pwinfer {

/// A key's line, as it stands under its table.
std::string assignment(const std::string& key, const std::vector<Value>& values);

/// The keys of a TOML file, where a list in place of a value is a sweep. Keys are "table.key".
class Sweep {
 public:
  /// `known` lists the keys with a value of each one's type. Later keys change fastest.
  Sweep(const TextFile& file, const Record& known);

  /// Moves to the next combination. Returns false after the last.
  bool advance();

  [[nodiscard]] bool has(const std::string& key) const { return entries_.contains(key); }

  /// The key's value in the current combination.
  template <class T>
  [[nodiscard]] std::optional<T> get(const std::string& key) const {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return std::nullopt;
    return std::get<T>(found->second.values[found->second.current]);
  }

  /// All the values of a key.
  [[nodiscard]] std::vector<Value> values(const std::string& key) const {
    return has(key) ? entries_.at(key).values : std::vector<Value>();
  }

  /// The file's text again, with `defaults` for the keys that it lacks.
  [[nodiscard]] std::string resolved(const Record& defaults) const;

  /// Runs `work`, and puts the file and the key's line before the message of an InputError.
  template <class Work>
  auto at(const std::string& key, Work work) const {
    try {
      return work();
    } catch (const InputError& error) {
      refuse("{}: {}", place(key), error.what());
    }
  }

  /// The file's name, with the line of the key or else of its table.
  [[nodiscard]] std::string place(const std::string& key) const;

 private:
  struct Entry {
    std::vector<Value> values;
    std::size_t current = 0;
  };

  std::string file_;
  std::vector<std::string> order_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, Index> lines_;
};

}  // namespace pwinfer
