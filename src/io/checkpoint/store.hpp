#pragma once

#include <map>

#include "core/job.hpp"
#include "io/checkpoint/file.hpp"
#include "pwinfer/study.hpp"

namespace pwinfer {

std::filesystem::path checkpoint_folder(const std::filesystem::path& output);

/// Saved blocks have gone since they were found.
struct LostCheckpoints : std::exception {};

/// An index of the saved blocks in a checkpoint folder. Other runs may add and replace files at
/// any time, and no lock is taken: the same block always holds the same numbers.
class CheckpointStore {
 public:
  /// Looks through the folder, and returns the names of the damaged files.
  std::vector<std::filesystem::path> scan(const std::filesystem::path& folder);

  /// The signature of the build that did the saved work, or else began the folder.
  [[nodiscard]] std::string build() const;

  /// Throws an InputError unless all saved work is this build's, and part of this job.
  /// `difference` says what the work with another description is for.
  void check(const std::string& build, const Job& job,
             const std::function<std::string(const std::string&)>& difference) const;

  [[nodiscard]] std::vector<Claim> missing(const Job& job, Shard shard = {}) const;

  /// All the replications of a task. It follows files that another run replaces.
  Matrix read(const Task& task);

  /// `replications_done` and `replications_total`, or nothing if there is no checkpoint.
  [[nodiscard]] Record progress() const;

 private:
  struct Place {
    const std::filesystem::path* file = nullptr;
    const SavedBlock* block = nullptr;
  };

  [[nodiscard]] std::vector<Place> places(const Task& task) const;

  std::filesystem::path folder_;
  std::map<std::filesystem::path, Checkpoint> files_;
  std::map<std::uint64_t, std::vector<Place>> by_task_;
};

/// Removes the checkpoints, and what killed writers left, and then the folder if it is empty.
void remove_checkpoints(const std::filesystem::path& folder);

}  // namespace pwinfer
