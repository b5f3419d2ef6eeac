#pragma once

#include <filesystem>

#include "pwinfer/execution.hpp"
#include "pwinfer/record.hpp"

namespace pwinfer {

struct RunOptions {
  std::filesystem::path output;  ///< empty for the study's name, in the current folder
  bool force = false;            ///< whether to replace an existing result
};

struct RunResult {
  std::filesystem::path output;
  bool computed = true;  ///< false when the output already held this study's result
  Summary summary;       ///< on rank 0
};

/// Runs a study file and writes its result to HDF5. The output appears whole or not at all.
RunResult run_study(const std::filesystem::path& study_file, const RunOptions& options = {},
                    const Execution& execution = {});

/// Reads a result file's attributes and summary table.
Summary read_summary(const std::filesystem::path& result_file);

}  // namespace pwinfer
