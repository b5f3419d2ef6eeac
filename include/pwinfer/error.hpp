#pragma once

#include <stdexcept>

namespace pwinfer {

/// The caller's data or options cannot be used. The message names the cause.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

}  // namespace pwinfer
