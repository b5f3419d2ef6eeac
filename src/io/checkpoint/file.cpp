#include "io/checkpoint/file.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <fstream>
#include <random>
#include <span>
#include <utility>

#include "io/staged_file.hpp"

namespace pwinfer {
namespace {

constexpr std::uint64_t mark = 0x0131'4B43'5049'5750;  // "PWIPCK1" and version 1
constexpr std::size_t full_words = 1 << 19;
constexpr std::uintmax_t max_file_bytes = 1 << 26;

// Every step is one to one, so no change to a single word can pass.
std::uint64_t checksum(std::span<const std::uint64_t> words) {
  std::uint64_t sum = words.size();
  for (const std::uint64_t word : words) sum = std::rotl((sum ^ word) * 0x9E3779B97F4A7C15, 31);
  return sum;
}

void append_bytes(std::vector<std::uint64_t>& words, const void* data, std::size_t bytes) {
  const std::size_t start = words.size();
  words.resize(start + (bytes + 7) / 8);
  std::memcpy(words.data() + start, data, bytes);
}

Checkpoint parse(std::span<const std::uint64_t> words) {
  std::size_t next = 1;
  const auto take = [&](std::uint64_t count) {
    if (count > words.size() - next) throw std::out_of_range("checkpoint");
    return words.data() + std::exchange(next, next + count);
  };
  const auto number = [&] { return static_cast<Index>(*take(1) & 0xFFFF'FFFF'FFFF); };
  const auto text = [&] {
    const Index bytes = number();
    return std::string(reinterpret_cast<const char*>(take((bytes + 7) / 8)), bytes);
  };
  Checkpoint checkpoint{{text(), text(), number()}};
  while (next < words.size()) {
    const SavedBlock block{*take(1), number(), number(), number(), 8 * static_cast<Index>(next)};
    take(static_cast<std::uint64_t>(block.rows) * block.columns);
    checkpoint.blocks.push_back(block);
  }
  return checkpoint;
}

}  // namespace

std::optional<Checkpoint> read_checkpoint(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t bytes = file_size(path, error);
  if (error || bytes % 8 != 0 || bytes < 16 || bytes > max_file_bytes) return std::nullopt;
  std::vector<std::uint64_t> words(bytes / 8);
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(bytes));
  const std::span body = std::span(words).first(words.size() - 1);
  if (!file || words[0] != mark || words.back() != checksum(body)) return std::nullopt;
  try {
    return parse(body);
  } catch (const std::out_of_range&) {
    return std::nullopt;
  }
}

CheckpointWriter::CheckpointWriter(std::filesystem::path folder, const CheckpointHeader& header)
    : folder_(std::move(folder)), words_{mark} {
  for (const std::string* text : {&header.build, &header.description}) {
    words_.push_back(text->size());
    append_bytes(words_, text->data(), text->size());
  }
  words_.push_back(header.replications);
  header_words_ = saved_words_ = words_.size();
}

void CheckpointWriter::add(std::uint64_t task, Index block, const Matrix& rows) {
  words_.push_back(task);
  for (const Index number : {block, rows.rows(), rows.cols()}) words_.push_back(number);
  append_bytes(words_, rows.data(), sizeof(double) * rows.size());
  if (words_.size() >= full_words) {
    save();
    words_.resize(saved_words_ = header_words_);
    last_.clear();
  }
}

void CheckpointWriter::save() {
  std::random_device entropy;
  const auto path =
      folder_ / fmt::format("{:08x}{:08x}{}", entropy(), entropy(), checkpoint_extension);
  const std::uint64_t sum = checksum(words_);
  writing(path, [&] {
    create_directory(folder_);
    const StagedFile staged(path);
    std::ofstream file(staged.path(), std::ios::binary);
    file.write(reinterpret_cast<const char*>(words_.data()),
               static_cast<std::streamsize>(8 * words_.size()));
    file.write(reinterpret_cast<const char*>(&sum), sizeof sum);
    file.close();
    if (!file) throw std::system_error(errno, std::generic_category());
    staged.publish();
  });
  std::error_code already_gone;
  remove(std::exchange(last_, path), already_gone);
  saved_words_ = words_.size();
}

}  // namespace pwinfer
