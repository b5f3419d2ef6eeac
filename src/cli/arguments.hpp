#pragma once

#include "pwinfer/request.hpp"

namespace pwinfer {

struct Arguments {
  std::optional<Scope> command;
  std::string help;  ///< the text for --help or --version, when there is no command
  std::string task;  ///< as text, all that ranks must agree on
  std::string file;  ///< the study to run, or the result to show
  Request request;
};

/// Throws an InputError on bad usage.
Arguments parse_arguments(int count, const char* const* words);

}  // namespace pwinfer
