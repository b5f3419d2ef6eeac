#pragma once

#include <string>

#include "core/text.hpp"
#include "pwinfer/execution.hpp"

namespace pwinfer {

/// A file's name for messages, and its bytes without a byte-order mark.
struct TextFile {
  std::string name;
  std::string text;
};

/// Rank 0 reads `path`, or standard input for "-", and every rank gets the text or the error.
/// The file may be compressed with gzip.
TextFile read_text(const std::string& path, const Ranks& ranks, const std::string& encoding = "");

}  // namespace pwinfer
