#include "core/loops.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "core/require.hpp"

namespace pwinfer {

void parallel_for(Index count, const std::function<void(Index)>& body) {
  if (count <= 1 || omp_in_parallel() != 0 || threads() == 1) {
    for (Index i = 0; i < count; ++i) body(i);
    return;
  }
  std::atomic<Index> failed = count;
  std::exception_ptr error;
#pragma omp parallel for schedule(dynamic)
  for (Index i = 0; i < count; ++i) {
    if (i > failed) continue;
    try {
      body(i);
    } catch (...) {
#pragma omp critical(pwinfer_first_error)
      if (i < failed) {
        failed = i;
        error = std::current_exception();
      }
    }
  }
  if (error) std::rethrow_exception(error);
}

Vector solve_each(Index count, const std::function<double(Index)>& solve) {
  Vector results(count);
  parallel_for(count, [&](Index b) {
    try {
      results[b] = solve(b);
    } catch (SolverError& error) {
      error.column = b;
      throw;
    }
  });
  return results;
}

Index batch_size(Index points) {
  constexpr Index batch_entries = Index{1} << 23;
  return points <= 256 ? 128
                       : std::clamp<Index>(batch_entries / points, 4, points <= 8192 ? 64 : 32);
}

Blocks blocks_for(Index replications, Index points, Index outputs) {
  return {replications, points <= 256 ? 128 : 64, outputs, points <= 1 << 14};
}

Matrix compute_block(const Blocks& blocks, Index block, const BlockFunction& compute) {
  const Index first = block * blocks.size;
  try {
    return compute(first, blocks.rows_of(block));
  } catch (const SolverError& error) {
    throw SolverError(error.column >= 0
                          ? fmt::format("replication {}: {}", first + error.column, error.what())
                          : fmt::format("replications {} to {}: {}", first,
                                        first + blocks.rows_of(block) - 1, error.what()));
  }
}

Matrix replicate(const Blocks& blocks, const Execution& execution, const BlockFunction& compute) {
  const Ranks& ranks = *execution.ranks;
  const Index total = blocks.count();
  const Index turns = ceil_div(total, ranks.size());

  Matrix mine(turns * blocks.size, blocks.outputs);
  std::atomic<Index> done = 0;
  const int caller = omp_get_thread_num();
  const auto take_turn = [&](Index turn) {
    const Index block = turn * ranks.size() + ranks.rank();
    if (block < total) {
      mine.middleRows(turn * blocks.size, blocks.rows_of(block)) =
          compute_block(blocks, block, compute);
    }
    const double fraction = static_cast<double>(++done) / static_cast<double>(turns);
    if (omp_get_thread_num() == caller) execution.progress(fraction);
  };
  ranks.together([&] {
    if (blocks.small && turns >= 2 * Index{threads()}) {
      parallel_for(turns, take_turn);
    } else {
      for (Index turn = 0; turn < turns; ++turn) take_turn(turn);
    }
  });

  const Matrix all = ranks.gather(std::move(mine));
  Matrix result(blocks.replications, blocks.outputs);
  for (Index block = 0; block < total; ++block) {
    result.middleRows(block * blocks.size, blocks.rows_of(block)) =
        all.block(block / ranks.size() * blocks.size, block % ranks.size() * blocks.outputs,
                  blocks.rows_of(block), blocks.outputs);
  }
  return result;
}

}  // namespace pwinfer
