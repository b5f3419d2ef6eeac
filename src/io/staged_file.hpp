#pragma once

#include <filesystem>
#include <functional>

namespace pwinfer {

/// A file that appears whole or not at all: it is written under another name and then renamed.
class StagedFile {
 public:
  /// Throws an InputError at once if the target cannot be written.
  /// It is written in `folder`, on the same file system, or else beside the target.
  explicit StagedFile(std::filesystem::path target, const std::filesystem::path& folder = {});
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  /// Where to write.
  [[nodiscard]] const std::filesystem::path& path() const { return staged_; }

  /// Moves the closed file into place, durably.
  void publish() const;

 private:
  std::filesystem::path target_;
  std::filesystem::path staged_;
};

/// Runs `work`, and turns its failure into "cannot write PATH: cause".
void writing(const std::filesystem::path& path, const std::function<void()>& work);

}  // namespace pwinfer
