#pragma once

#include <stdexcept>

namespace pwinfer {

/// The caller's data or options cannot be used. The message names the cause.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// A solver did not converge, even after trying again more robustly.
class SolverError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  long column = -1;  ///< of the batch, where that is known
};

/// Work ended early because it was asked to, and is saved.
struct Stopped : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace pwinfer
