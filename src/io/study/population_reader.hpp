#pragma once

#include "io/study/keys.hpp"
#include "study/countable.hpp"
#include "study/spaces.hpp"

namespace pwinfer {

/// Reads the spaces of a study's cells. Cells share the points of a file or of a sequence.
class PopulationReader {
 public:
  explicit PopulationReader(StudyKeys& keys) : keys_(keys) {}

  /// Returns the names of the coordinates.
  std::vector<std::string> read_space(SpaceOptions& space);

  /// The errors that cutting the last space can cause. Empty unless it is countable.
  [[nodiscard]] Record bounds(const SpaceOptions& space, double p) const {
    return countable_ ? truncation_bounds(*countable_, point_count(space), p) : Record();
  }

 private:
  struct SpaceFile {
    std::shared_ptr<const Samples> samples;
    std::uint64_t hash = 0;
    std::vector<std::string> columns;
  };

  SpaceFile space_from(Samples samples, std::vector<std::string> columns);
  const SpaceFile& space_file(const std::string& path);
  std::vector<std::string> read_countable(SpaceOptions& space);
  std::vector<std::string> use_file(const SpaceFile& file, SpaceOptions& space);

  StudyKeys& keys_;
  std::map<std::string, SpaceFile> space_files_;
  std::map<Record, SpaceFile> sequences_;
  std::optional<Countable> countable_;
};

}  // namespace pwinfer
