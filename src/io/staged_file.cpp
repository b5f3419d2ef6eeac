#include "io/staged_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <random>

#include "core/require.hpp"

namespace pwinfer {
namespace {

void flush_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  // Some file systems cannot flush a folder.
  if (error != 0 && error != EINVAL) throw std::system_error(error, std::generic_category());
}

}  // namespace

StagedFile::StagedFile(std::filesystem::path target)
    : target_(std::move(target)),
      staged_(fmt::format("{}.{:08x}.tmp", target_.string(), std::random_device()())) {
  const auto status = std::filesystem::status(target_);
  require(!exists(status) || is_regular_file(status), "cannot write {}: it is not a regular file",
          target_.string());
  const int descriptor = open(staged_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  require(descriptor >= 0, "cannot write {}: {}", target_.string(),
          std::generic_category().message(errno));
  close(descriptor);
}

StagedFile::~StagedFile() {
  std::error_code already_gone;
  std::filesystem::remove(staged_, already_gone);
}

void StagedFile::publish() const {
  flush_to_disk(staged_);
  std::filesystem::rename(staged_, target_);
  flush_to_disk(std::filesystem::absolute(target_).parent_path());
}

}  // namespace pwinfer
