#pragma once

#include "arguments.hpp"

namespace pwinfer {

/// A run that saved its work and stopped early.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Makes a signal ask a run to save its work and stop.
void stop_on(int signal);

/// Does the command, and returns its report on rank 0.
std::string execute(Arguments arguments, const Ranks& ranks);

}  // namespace pwinfer
