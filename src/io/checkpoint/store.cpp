#include "io/checkpoint/store.hpp"

#include <fstream>

#include "core/memory.hpp"
#include "core/require.hpp"
#include "core/watch.hpp"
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
  by_task_.clear();
  for (const auto& [path, checkpoint] : files_) {
    for (const SavedBlock& block : checkpoint.blocks)
      by_task_[block.task].push_back({&path, &block});
  }
  return damaged;
}

std::string CheckpointStore::build() const {
  std::string found;
  for (const auto& [path, checkpoint] : files_) {
    if (found.empty() || !checkpoint.blocks.empty()) found = checkpoint.header.build;
  }
  return found;
}

void CheckpointStore::check(
    const std::string& build, const Job& job,
    const std::function<std::string(const std::string&)>& difference) const {
  std::map<std::uint64_t, const Blocks*> planned;
  for (const Task& task : job) planned[task.identity] = &task.blocks;
  const auto is_planned = [&](const SavedBlock& saved) {
    const auto found = planned.find(saved.task);
    return found != planned.end() && saved.rows <= found->second->rows_of(saved.block);
  };
  for (const auto& [path, checkpoint] : files_) {
    if (checkpoint.blocks.empty()) continue;
    require(checkpoint.header.build == build,
            "{} holds work by pwinfer {}, which draws different numbers from this {}; finish with "
            "that build on such a processor, or delete the folder",
            folder_.string(), printable(checkpoint.header.build), build);
    if (std::ranges::all_of(checkpoint.blocks, is_planned)) continue;
    refuse("{} holds work for {}; choose another --output, or delete the folder", folder_.string(),
           difference(checkpoint.header.description));
  }
}

std::vector<CheckpointStore::Place> CheckpointStore::places(const Task& task) const {
  std::vector<Place> found(task.blocks.count());
  if (const auto saved = by_task_.find(task.identity); saved != by_task_.end()) {
    for (const Place& place : saved->second) {
      if (is_whole(*place.block, task.blocks)) found[place.block->block] = place;
    }
  }
  return found;
}

std::vector<Claim> CheckpointStore::missing(const Job& job, Shard shard) const {
  std::vector<Claim> claims;
  for (Index task = 0; task < std::ssize(job); ++task) {
    const std::vector<Place> saved = places(job[task]);
    const Index count = std::ssize(saved);
    // Turning the shares from task to task evens out the short tasks.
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

// Any copy of a block will do, and the file that replaces another holds all its blocks.
Matrix CheckpointStore::read(const Task& task) {
  const Blocks& blocks = task.blocks;
  Matrix all = large_matrix(blocks.replications, blocks.outputs);
  std::vector<bool> is_read(blocks.count());
  for (bool has_moved = true; has_moved; scan(folder_)) {
    has_moved = false;
    std::ifstream file;
    const fs::path* open = nullptr;
    for (const Place& place : by_task_[task.identity]) {
      const SavedBlock& block = *place.block;
      if (!is_whole(block, blocks) || is_read[block.block]) continue;
      heartbeat();
      if (std::exchange(open, place.file) != place.file) {
        file = std::ifstream(*place.file, std::ios::binary);
        has_moved = has_moved || !exists(*place.file);
      }
      file.seekg(block.offset);
      for (Index column = 0; column < block.columns; ++column)
        file.read(reinterpret_cast<char*>(&all(block.block * blocks.size, column)), 8 * block.rows);
      is_read[block.block] = static_cast<bool>(file);
      if (!file && exists(*place.file))
        throw std::runtime_error(fmt::format("cannot read {}", place.file->string()));
    }
    if (std::find(is_read.begin(), is_read.end(), false) == is_read.end()) return all;
  }
  throw LostCheckpoints();
}

Record CheckpointStore::progress() const {
  if (files_.empty()) return {};
  Index total = 0;
  for (const auto& entry : files_) total = std::max(total, entry.second.header.replications);
  Index done = 0;
  for (const auto& entry : by_task_) {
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
