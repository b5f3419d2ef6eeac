#pragma once

#include "io/text.hpp"
#include "study/study.hpp"

namespace pwinfer {

/// Reads and checks a study, with the data files that it names relative to its own folder.
Study parse_study(const TextFile& file, const Ranks& ranks);

}  // namespace pwinfer
