#pragma once

#include <functional>

#include "pwinfer/execution.hpp"

namespace pwinfer {

constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }

/// Calls `body(0)` to `body(count - 1)` on the threads, or in order inside another such loop.
/// Rethrows the exception of the lowest index. Each call follows a heartbeat.
void parallel_for(Index count, const std::function<void(Index)>& body);

/// The results of `solve(b)` for each column b of a batch, on the threads. A SolverError gains it.
Vector solve_each(Index count, const std::function<double(Index)>& solve);

/// How replications are cut into blocks. The cut never depends on the ranks or threads.
struct Blocks {
  Index replications = 0;
  Index size = 1;
  Index outputs = 1;  ///< numbers for each replication
  bool small = true;  ///< whether there is room for every thread to hold a block

  [[nodiscard]] Index count() const { return ceil_div(replications, size); }
  [[nodiscard]] Index rows_of(Index block) const {
    return std::min(size, replications - block * size);
  }
};

/// How many columns fill the SIMD lanes, and keep a Batch on that many points small.
Index batch_size(Index points);

/// Blocks that are large enough to repay sorting the points.
Blocks blocks_for(Index replications, Index points, Index outputs = 1);

/// Computes `count` replications from `first`, a row for each. It must be a pure function.
using BlockFunction = std::function<Matrix(Index first, Index count)>;

/// One block. A SolverError gains the number of its replication.
Matrix compute_block(const Blocks& blocks, Index block, const BlockFunction& compute);

}  // namespace pwinfer
