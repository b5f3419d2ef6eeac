#pragma once

#include "cli/arguments.hpp"

namespace pwinfer {

/// A run that saved its work and stopped early.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Makes a signal ask a run to save its work and stop.
void stop_on(int signal);

/// Each returns its report.
std::string run_command(const Arguments& arguments, const Execution& execution);
std::string show_command(const Arguments& arguments, const Ranks& ranks);

}  // namespace pwinfer
