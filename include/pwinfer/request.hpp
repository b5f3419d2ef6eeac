// What a user can ask for, and the one table of options that every front end reads.
#pragma once

#include "pwinfer/compare.hpp"
#include "pwinfer/input.hpp"
#include "pwinfer/study.hpp"

namespace pwinfer {

struct Request {
  InputOptions input;
  CompareOptions options;
  std::string projections;  ///< a table of frames
  RunOptions run;
  std::string reference;  ///< the group that every pair has; empty for all pairs
  /// Whether each of many tests draws as far as it needs, in place of `resamples` times.
  bool draws_in_stages = true;

  std::optional<Index> threads;
  std::string instruction_set;
  bool json = false;
  bool csv = false;
  bool dry_run = false;
};

/// Who takes an option, as bits.
enum Scope : unsigned {
  in_distance = 1,
  in_compare = 2,
  in_run = 4,
  in_show = 8,
  in_python = 16,  ///< as well as the program
};

struct Option {
  enum class Takes { nothing, one, one_or_nothing, list };

  const char* name;  ///< as in Python and in study files; the command line has hyphens
  unsigned scope;
  const char* help;
  Takes takes = Takes::one;
  Value value;  ///< the default if `has_default`, and in any case of the option's type
  bool has_default = false;
  std::string (*choices)() = nullptr;
  /// Stores the value that these words spell, or throws an InputError. Numbers are decimal.
  std::function<void(const std::vector<std::string>& words)> set;

  /// Such as "--n-projections" or "-p".
  [[nodiscard]] std::string flag() const;
  /// Such as "n_projections" or "lambda_".
  [[nodiscard]] std::string keyword() const;
  [[nodiscard]] std::string full_help() const;
};

/// Every option. They write to the request, which must outlive them.
std::vector<Option> options_of(Request& request);

/// A message or a report, with each option as Python spells it.
std::string in_python_spelling(std::string text);

}  // namespace pwinfer
