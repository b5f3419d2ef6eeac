#pragma once

#include "study/study.hpp"

namespace pwinfer {

/// A row for each cell, with its parameters and its estimated time, memory and disk.
std::vector<Record> forecast(const Study& study);

}  // namespace pwinfer
