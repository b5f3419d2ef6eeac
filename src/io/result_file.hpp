#pragma once

#include <chrono>
#include <map>

#include "io/hdf5.hpp"
#include "io/staged_file.hpp"
#include "study/cell_result.hpp"

namespace pwinfer {

/// Writes a result file a cell at a time. Nothing appears at its path before `finish`.
class ResultWriter {
 public:
  explicit ResultWriter(const std::filesystem::path& path);

  void add(const CellResult& cell);
  void add_names(const std::string& path, const std::vector<std::string>& names);

  /// Adds the summary, the `attributes` and the facts of this run, and publishes the file.
  Summary finish(Record attributes, const Ranks& ranks);

 private:
  void writing(const std::function<void()>& work) const;

  std::filesystem::path path_;
  StagedFile staged_;
  Hdf5File file_;
  std::chrono::system_clock::time_point started_ = std::chrono::system_clock::now();
  std::map<std::uint64_t, std::string> stored_;
  std::vector<Record> rows_;
};

}  // namespace pwinfer
