#pragma once

#include <map>

#include "io/checkpoint/file.hpp"
#include "pwinfer/study.hpp"
#include "study/schedule.hpp"

namespace pwinfer {

std::filesystem::path checkpoint_folder(const std::filesystem::path& output);

/// An index of the saved blocks in a checkpoint folder. Other runs may add and replace files at
/// any time, and no lock is taken: the same block always holds the same numbers.
class CheckpointStore {
 public:
  /// Looks through the folder, and returns the names of the damaged files.
  std::vector<std::filesystem::path> scan(const std::filesystem::path& folder);

  /// Throws an InputError with the reason if any saved work is not part of these tasks.
  void check(const CheckpointHeader& header, const std::vector<Task>& tasks) const;

  [[nodiscard]] std::vector<Claim> missing(const std::vector<Task>& tasks, Shard shard = {}) const;

  /// All the replications of a series. Throws if a file has gone since the scan.
  [[nodiscard]] Matrix read(const Series& series) const;

  /// Drops the blocks of files that have gone, so that they count as missing.
  void forget_vanished();

  /// `replications_done` and `replications_total`, or nothing if there is no checkpoint.
  [[nodiscard]] Record progress() const;

 private:
  struct Place {
    const std::filesystem::path* file = nullptr;
    const SavedBlock* block = nullptr;
  };

  [[nodiscard]] std::vector<Place> places(const Series& series) const;

  std::filesystem::path folder_;
  std::map<std::filesystem::path, Checkpoint> files_;
  std::map<std::uint64_t, std::vector<Place>> by_series_;
};

/// Removes the checkpoints, and what killed writers left, and then the folder if it is empty.
void remove_checkpoints(const std::filesystem::path& folder);

}  // namespace pwinfer
