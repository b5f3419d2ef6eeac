#pragma once

#include "io/text.hpp"
#include "study/study.hpp"

namespace pwinfer {

/// Reads and checks a study, with the data files that it names relative to its own folder.
Study parse_study(const TextFile& file, const Ranks& ranks);

/// What the resolved text of another study stands for, naming a key that keeps `study` from using
/// its work.
std::string difference(const std::string& other, const Study& study);

}  // namespace pwinfer
