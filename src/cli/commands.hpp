#pragma once

#include "arguments.hpp"

namespace pwinfer {

struct Answer {
  static constexpr int not_within_margin = 3;

  std::string text;
  int status = 0;
};

/// Makes a signal ask a run to save its work and stop.
void stop_on(int signal);

/// Does the command, and returns its report on rank 0.
Answer execute(Arguments arguments, const Ranks& ranks);

}  // namespace pwinfer
