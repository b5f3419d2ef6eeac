#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pwinfer {

struct Dates {
  std::vector<double> days;  ///< from 1970, for each text; NaN for one that is no date
  bool is_in_doubt = false;  ///< whether the day or the month could come first
};

/// Reads the words of one column, if most are dates: 2024-01-31, 31.1.2024, 1/31/24, 31 Jan 2024 or
/// 2024-01, with or without a time of day.
std::optional<Dates> parse_dates(const std::vector<std::string>& texts,
                                 const std::vector<char>& is_word);

}  // namespace pwinfer
