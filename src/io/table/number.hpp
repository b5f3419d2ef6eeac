#pragma once

#include <string_view>

namespace pwinfer {

/// The nearest double to a number as C writes it, with no spaces or plus sign. Otherwise NaN.
double plain_number(std::string_view text);

/// The same, twice as fast, for a double that a program wrote in full: with a point, 8 decimals or
/// more and 19 digits or fewer. NaN for anything else.
double full_number(std::string_view text);

}  // namespace pwinfer
