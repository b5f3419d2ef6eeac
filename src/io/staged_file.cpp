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

StagedFile::StagedFile(std::filesystem::path target, const std::filesystem::path& folder)
    : target_(std::move(target)),
      staged_(fmt::format("{}.{:08x}.tmp",
                          (folder.empty() ? target_ : folder / target_.filename()).string(),
                          std::random_device()())) {
  const auto status = std::filesystem::status(target_);
  require(!exists(status) || is_regular_file(status), "cannot write {}: it is not a regular file",
          target_.string());
  const int descriptor = open(staged_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  // A full diskis no fault of the caller's.
  if (descriptor < 0 && (errno == ENOSPC || errno == EDQUOT))
    writing(target_, [] { throw std::system_error(errno, std::generic_category()); });
  require(descriptor >= 0, "cannot write {}: {}", target_.string(),
          std::generic_category().message(errno));
  close(descriptor);
}

void writing(const std::filesystem::path& path, const std::function<void()>& work) {
  const auto failure = [&](const std::string& cause) {
    return std::runtime_error(cause.starts_with("cannot write")
                                  ? cause
                                  : fmt::format("cannot write {}: {}", path.string(), cause));
  };
  try {
    work();
  } catch (const std::system_error& error) {
    throw failure(error.code().message());
  } catch (const std::exception& error) {
    throw failure(error.what());
  }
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
