#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "pwinfer/types.hpp"

namespace pwinfer {

/// In Unicode's composed form; or nothing if it is not UTF-8.
std::optional<std::string> composed(std::string_view text);

/// Composed and with no letter case, for matching names.
std::string folded(std::string_view text);

/// Users' text for a message or a report: on one line, and cut short if it is long.
std::string printable(std::string_view text);

/// Up to 30 of the items, for a message.
std::string listed(std::span<const std::string> items);

/// Such as "1 row" or "2 rows".
std::string counted(Index count, std::string_view noun);

}  // namespace pwinfer
