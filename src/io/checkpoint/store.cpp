#include "io/checkpoint/store.hpp"

#include <fstream>
#include <sstream>

#include "core/require.hpp"
#include "io/text.hpp"

namespace pwinfer {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

// A last block that was cut short no longer counts once there are more replications.
bool is_whole(const SavedBlock& saved, const Blocks& blocks) {
  return saved.block < blocks.count() && saved.rows == blocks.rows_of(saved.block) &&
         saved.columns == blocks.outputs;
}

// The first line of the saved study that the new one lacks.
std::string difference(const std::string& saved, const std::string& current) {
  std::istringstream lines(saved);
  for (std::string line; std::getline(lines, line);) {
    if (("\n" + current).find("\n" + line + "\n") == std::string::npos) {
      return fmt::format("a different study, with `{}`", printable(line));
    }
  }
  return saved == current ? "this study with different input data" : "a different study";
}

}  // namespace

fs::path checkpoint_folder(const fs::path& output) { return output.string() + ".checkpoints"; }

std::vector<fs::path> CheckpointStore::scan(const fs::path& folder) {
  folder_ = folder;
  std::vector<fs::path> damaged;
  auto known = std::exchange(files_, {});
  for (const fs::path& path : entries_of(folder)) {
    if (path.extension() != checkpoint_extension) continue;
    if (known.contains(path)) {
      files_.insert(known.extract(path));
    } else if (auto checkpoint = read_checkpoint(path)) {
      files_[path] = std::move(*checkpoint);
    } else if (exists(path)) {
      damaged.push_back(path);
    }
  }
  by_series_.clear();
  for (const auto& [path, checkpoint] : files_) {
    for (const SavedBlock& block : checkpoint.blocks)
      by_series_[block.series].push_back({&path, &block});
  }
  return damaged;
}

void CheckpointStore::check(const CheckpointHeader& header, const std::vector<Task>& tasks) const {
  std::map<std::uint64_t, const Blocks*> planned;
  for (const Task& task : tasks) planned[task.series.identity] = &task.series.blocks;
  const auto is_planned = [&](const SavedBlock& saved) {
    const auto found = planned.find(saved.series);
    return found != planned.end() && saved.rows <= found->second->rows_of(saved.block);
  };
  for (const auto& [path, checkpoint] : files_) {
    if (checkpoint.blocks.empty()) continue;
    require(checkpoint.header.build == header.build,
            "{} holds work by pwinfer {}, which draws different numbers from this {}; use that "
            "build and "
            "--instruction-set, or delete the folder",
            folder_.string(), printable(checkpoint.header.build), header.build);
    if (std::ranges::all_of(checkpoint.blocks, is_planned)) continue;
    refuse("{} holds work for {}; choose another --output, or delete the folder", folder_.string(),
           difference(checkpoint.header.study, header.study));
  }
}

std::vector<CheckpointStore::Place> CheckpointStore::places(const Series& series) const {
  std::vector<Place> found(series.blocks.count());
  if (const auto saved = by_series_.find(series.identity); saved != by_series_.end()) {
    for (const Place& place : saved->second) {
      if (is_whole(*place.block, series.blocks)) found[place.block->block] = place;
    }
  }
  return found;
}

std::vector<Claim> CheckpointStore::missing(const std::vector<Task>& tasks, Shard shard) const {
  std::vector<Claim> claims;
  for (Index task = 0; task < std::ssize(tasks); ++task) {
    const std::vector<Place> saved = places(tasks[task].series);
    const Index count = std::ssize(saved);
    // Turning the shares from task to task evens out the short series.
    const Index share = (shard.index + task) % shard.count;
    for (Index block = count * share / shard.count; block < count * (share + 1) / shard.count;
         ++block) {
      if (saved[block].file != nullptr) continue;
      if (claims.empty() || claims.back().task != task ||
          claims.back().first + claims.back().count != block) {
        claims.push_back({task, block, 0});
      }
      ++claims.back().count;
    }
  }
  return claims;
}

// Any copy of a block will do, so one that another run has just replaced is passed over.
Matrix CheckpointStore::read(const Series& series) const {
  Matrix all(series.blocks.replications, series.blocks.outputs);
  std::vector<bool> is_read(series.blocks.count());
  std::ifstream file;
  const fs::path* open = nullptr;
  for (const Place& place : by_series_.at(series.identity)) {
    const SavedBlock& block = *place.block;
    if (!is_whole(block, series.blocks) || is_read[block.block]) continue;
    if (std::exchange(open, place.file) != place.file)
      file = std::ifstream(*place.file, std::ios::binary);
    file.seekg(block.offset);
    for (Index column = 0; column < block.columns; ++column) {
      file.read(reinterpret_cast<char*>(&all(block.block * series.blocks.size, column)),
                8 * block.rows);
    }
    is_read[block.block] = static_cast<bool>(file);
  }
  if (std::find(is_read.begin(), is_read.end(), false) != is_read.end()) {
    throw std::runtime_error(fmt::format("cannot read the checkpoints in {}", folder_.string()));
  }
  return all;
}

void CheckpointStore::forget_vanished() {
  for (auto& entry : by_series_) {
    const fs::path* last = nullptr;
    bool is_gone = false;
    std::erase_if(entry.second, [&](const Place& place) {
      if (std::exchange(last, place.file) != place.file) is_gone = !exists(*place.file);
      return is_gone;
    });
  }
}

Record CheckpointStore::progress() const {
  if (files_.empty()) return {};
  Index total = 0;
  for (const auto& entry : files_) total = std::max(total, entry.second.header.replications);
  Index done = 0;
  for (const auto& entry : by_series_) {
    std::map<Index, Index> rows;
    for (const Place& place : entry.second)
      rows[place.block->block] = std::max(rows[place.block->block], place.block->rows);
    for (const auto& block : rows) done += block.second;
  }
  return {{"status", "unfinished"}, {"replications_done", done}, {"replications_total", total}};
}

void remove_checkpoints(const fs::path& folder) {
  std::error_code still_in_use;
  for (const fs::path& path : entries_of(folder)) {
    if (path.extension() == checkpoint_extension || path.extension() == ".tmp")
      remove(path, still_in_use);
  }
  remove(folder, still_in_use);
}

}  // namespace pwinfer
