#include "study/forecast.hpp"

#include <set>

#include "core/memory.hpp"
#include "core/stopwatch.hpp"
#include "study/plan.hpp"

namespace pwinfer {

std::vector<Record> forecast(const Study& study) {
  std::vector<Record> rows;
  std::set<std::uint64_t> seen;
  Settings settings{study};
  for (const Cell& cell : study.cells) {
    double seconds = 0;
    double held = 0;
    double stored = 0;
    for (const Series& series : plan_cell(study, cell)) {
      const Blocks& blocks = series.task.blocks;
      const double bytes = 8 * static_cast<double>(blocks.replications * blocks.outputs);
      held += 2 * bytes;  // the summary sorts a copy
      if (!seen.insert(series.task.identity).second) continue;
      stored += 2 * bytes;  // the checkpoints and the result exist together at the end
      const Stopwatch setting_up;
      const BlockFunction compute = series.start(settings.of(cell));
      const Index count = study.kind == StudyKind::calibration ? 1 : blocks.rows_of(0);
      // A loop of two keeps the inner loops on one thread. The first call also fills the caches.
      std::array<double, 2> times{};
      parallel_for(2, [&](Index trial) {
        for (Index i = 0; trial == 0 && i < 2; ++i) {
          const Stopwatch block;
          compute(0, count);
          times[i] = block.seconds();
        }
      });
      seconds +=
          setting_up.seconds() +
          times[1] * (static_cast<double>(blocks.replications) / static_cast<double>(count) - 2);
    }
    Record& row = rows.emplace_back(Record{{"cell", std::ssize(rows)}});
    row.insert(row.end(), cell.parameters.begin(), cell.parameters.end());
    row.insert(row.end(), {{"seconds", std::max(seconds, 0.0)},
                           {"memory_mb", (resident_bytes() + held) / 1e6},
                           {"disk_mb", stored / 1e6}});
  }
  return rows;
}

}  // namespace pwinfer
