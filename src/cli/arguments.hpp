#pragma once

#include <optional>

#include "pwinfer/compare.hpp"
#include "pwinfer/input.hpp"
#include "pwinfer/study.hpp"

namespace pwinfer {

enum class Command { help, distance, compare, run, show };

struct Arguments {
  Command command = Command::help;
  std::string help;  ///< the text for --help or --version
  std::string task;  ///< as text, all that ranks must agree on
  std::optional<int> threads;
  std::string instruction_set;
  bool dry_run = false;
  bool json = false;
  bool csv = false;

  InputOptions input;
  CompareOptions options;
  std::string projections;

  std::string file;  ///< the study to run, or the result to show
  RunOptions run;
};

/// Throws an InputError on bad usage.
Arguments parse_arguments(int count, const char* const* words);

}  // namespace pwinfer
