#pragma once

#include <filesystem>

#include "pwinfer/record.hpp"

namespace pwinfer {

/// What a result file holds for one row of its summary.
struct StoredCell {
  Record attributes;
  std::vector<std::string> datasets;  ///< their names
};

using StoredArray = std::variant<Vector, Matrix, std::vector<std::string>>;

/// These read the result of a study or a comparison, beside `read_summary` in study.hpp. They take
/// no lock on the file and leave it closed. Any other file is an InputError.
std::vector<StoredCell> read_cells(const std::filesystem::path& result_file);
StoredArray read_dataset(const std::filesystem::path& result_file, Index cell,
                         const std::string& name);

}  // namespace pwinfer
