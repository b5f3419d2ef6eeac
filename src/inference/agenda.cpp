#include "inference/agenda.hpp"

#include "core/memory.hpp"
#include "core/require.hpp"

namespace pwinfer {

const Matrix& Agenda::add(Index count, BlockFunction compute, Index outputs) {
  require(count >= 1 && count <= limits::replications,
          "the number of draws must be from 1 to {}, not {}", limits::replications, count);
  // Gathering them from the ranks takes three more copies.
  require_memory(32 * static_cast<double>(count * outputs), fmt::format("holding {} draws", count),
                 "use fewer --resamples");
  entries_.push_back({std::move(compute), Matrix(count, outputs)});
  return entries_.back().rows;
}

void Agenda::run(const Execution& execution) {
  Blocks blocks = blocks_for(0, points_, 0);
  for (const Entry& entry : entries_) {
    blocks.replications = std::max(blocks.replications, entry.rows.rows());
    blocks.outputs += entry.rows.cols();
  }
  const Matrix all = replicate(blocks, execution, [&](Index first, Index count) {
    Matrix rows = Matrix::Zero(count, blocks.outputs);
    Index column = 0;
    for (const Entry& entry : entries_) {
      if (const Index own = std::min(count, entry.rows.rows() - first); own > 0)
        rows.block(0, column, own, entry.rows.cols()) = entry.compute(first, own);
      column += entry.rows.cols();
    }
    return rows;
  });
  Index column = 0;
  for (Entry& entry : entries_) {
    entry.rows = all.block(0, column, entry.rows.rows(), entry.rows.cols());
    column += entry.rows.cols();
  }
}

}  // namespace pwinfer
