#pragma once

#include <string_view>
#include <vector>

namespace pwinfer {

/// Splits the first line of `text` with SIMD, and returns its length. Returns 0 unless it holds
/// nothing but separators and visible ASCII without quotes, and ends well before the text does.
std::size_t split_plain_line(std::string_view text, char separator,
                             std::vector<std::string_view>& cells);

}  // namespace pwinfer
