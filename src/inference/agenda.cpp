#include "inference/agenda.hpp"

#include <atomic>
#include <thread>
#include <utility>

#include "core/memory.hpp"
#include "core/require.hpp"
#include "core/watch.hpp"

namespace pwinfer {

const Matrix& Agenda::add(Index count, BlockFunction compute, Index outputs) {
  require(count >= 1 && count <= limits::replications,
          "the number of draws must be from 1 to {}, not {}", limits::replications, count);
  // Gathering them from the ranks and sorting them take more copies.
  require_memory(32 * static_cast<double>(count * outputs), fmt::format("holding {} draws", count),
                 "use fewer --resamples");
  entries_.push_back({blocks_for(count, points_, outputs), std::move(compute)});
  return entries_.back().rows;
}

// Ranks take blocks in turn. Threads take whole blocks when those are small and many, and otherwise
// share the loops inside each.
void Agenda::run(const Execution& execution) {
  if (entries_.empty()) return;
  const WatchedExecution watched(execution);
  const Ranks& ranks = *watched.ranks;
  const Blocks longest = std::ranges::max_element(entries_, {}, [](const Entry& entry) {
                           return entry.blocks.replications;
                         })->blocks;
  const Index turns = ceil_div(longest.count(), ranks.size());
  const Index size = longest.size;
  for (Entry& entry : entries_) entry.rows.setZero(turns * size, entry.blocks.outputs);
  std::atomic<Index> done = 0;
  const auto take_turn = [&, caller = std::this_thread::get_id()](Index turn) {
    const Index block = turn * ranks.size() + ranks.rank();
    for (auto& [blocks, compute, rows] : entries_) {
      if (block < blocks.count())
        rows.middleRows(turn * size, blocks.rows_of(block)) = compute_block(blocks, block, compute);
    }
    const double fraction = static_cast<double>(++done) / static_cast<double>(turns);
    if (std::this_thread::get_id() == caller) watched.progress(fraction);
  };
  ranks.together([&] {
    if (longest.small && turns >= 2 * Index{threads()}) return parallel_for(turns, take_turn);
    for (Index turn = 0; turn < turns; ++turn) take_turn(turn);
  });
  for (auto& [blocks, compute, rows] : entries_) {
    const Matrix all = ranks.gather(std::exchange(rows, {}));
    rows.resize(blocks.replications, blocks.outputs);
    for (Index block = 0; block < blocks.count(); ++block) {
      rows.middleRows(block * size, blocks.rows_of(block)) =
          all.block(block / ranks.size() * size, block % ranks.size() * blocks.outputs,
                    blocks.rows_of(block), blocks.outputs);
    }
  }
}

}  // namespace pwinfer
