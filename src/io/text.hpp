#pragma once

#include <string>
#include <string_view>

#include "pwinfer/execution.hpp"

namespace pwinfer {

/// A file's name for messages, and its bytes without a byte-order mark.
struct TextFile {
  std::string name;
  std::string text;
};

/// Rank 0 reads `path`, or standard input for "-", and every rank gets the text or the error.
TextFile read_text(const std::string& path, const Ranks& ranks);

/// With ASCII letters in lower case, for matching names.
std::string folded(std::string_view text);

/// Users' text for a message or a report: on one line, and cut short if it is long.
std::string printable(std::string_view text);

}  // namespace pwinfer
