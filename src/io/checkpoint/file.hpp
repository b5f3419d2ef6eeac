// A checkpoint is a run of 64-bit words: a mark with the format's version, the header, blocks of
// replications, and a checksum of all before it. A file never changes once it has its name.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "pwinfer/types.hpp"

namespace pwinfer {

struct CheckpointHeader {
  std::string build;
  std::string description;  ///< of the job
  Index replications = 0;   ///< in the whole job
};

struct SavedBlock {
  std::uint64_t task = 0;
  Index block = 0;
  Index rows = 0;
  Index columns = 0;
  Index offset = 0;  ///< of its numbers in the file, in bytes
};

struct Checkpoint {
  CheckpointHeader header;
  std::vector<SavedBlock> blocks;
};

constexpr std::string_view checkpoint_extension = ".checkpoint";

/// Nothing if the file is damaged or gone.
std::optional<Checkpoint> read_checkpoint(const std::filesystem::path& path);

/// Saves one rank's blocks. Each save replaces the rank's last file until that is large, so the
/// number of files follows the size of the results and not the time taken.
class CheckpointWriter {
 public:
  CheckpointWriter(std::filesystem::path folder, const CheckpointHeader& header);

  void add(std::uint64_t task, Index block, const Matrix& rows);

  [[nodiscard]] bool has_unsaved() const { return words_.size() > saved_words_; }

  /// Writes the header even if there is no block.
  void save();

 private:
  std::filesystem::path folder_;
  std::filesystem::path last_;
  std::vector<std::uint64_t> words_;
  std::size_t header_words_;
  std::size_t saved_words_;
};

}  // namespace pwinfer
