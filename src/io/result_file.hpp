#pragma once

#include <map>

#include "io/hdf5.hpp"
#include "io/staged_file.hpp"
#include "pwinfer/description.hpp"
#include "study/cell_result.hpp"

namespace pwinfer {

/// Writes a result file a cell at a time. Nothing appears at its path before `finish`.
class ResultWriter {
 public:
  /// Until then the file is in `staging`, or else beside its path.
  explicit ResultWriter(const std::filesystem::path& path,
                        const std::filesystem::path& staging = {});

  void add(const CellResult& cell);
  /// A cell of the fields that are stored.
  void add(const Description& result);

  void add_to_first_cell(const Dataset& dataset);

  /// Adds the summary, `more` attributes and the facts of this run, and publishes the file.
  Summary finish(const Record& more, const Ranks& ranks, double seconds);

  Record attributes;  ///< of the whole result

 private:
  void add(const std::string& group, const Dataset& dataset);

  std::filesystem::path path_;
  StagedFile staged_;
  Hdf5File file_;

  std::map<std::uint64_t, std::string> stored_;
  std::vector<Record> rows_;
};

/// Throws an InputError unless it is a result that this version can read.
Summary read_result(const std::filesystem::path& path);

/// The draws in an earlier result, if that build made them.
class StoredDraws {
 public:
  StoredDraws(const std::filesystem::path& path, const std::string& build);

  /// The series's first replications: none, unless all its outputs are there.
  [[nodiscard]] Matrix read(const Series& series) const;
  /// The dataset with that identity; or no numbers.
  [[nodiscard]] Vector read(std::uint64_t identity) const;

 private:
  Hdf5File file_;
  std::map<Value, std::string> paths_;
};

}  // namespace pwinfer
