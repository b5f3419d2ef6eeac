#include "study/runner.hpp"

#include <map>

namespace pwinfer {

void run_cells(const Study& study, const Execution& execution,
               const std::function<void(const CellResult&)>& store) {
  // A series is kept until the last cell that uses it. Its work is taken to follow its size.
  std::map<std::uint64_t, const Cell*> last_user;
  const auto work_of = [](const Cell& cell, const Series& series) {
    return static_cast<double>(series.blocks.replications) *
           static_cast<double>(point_count(cell.space));
  };
  double total = 0;
  for (const Cell& cell : study.cells) {
    for (const Series& series : plan_cell(study, cell)) {
      if (last_user.insert_or_assign(series.identity, &cell).second) total += work_of(cell, series);
    }
  }

  std::optional<Setting> setting;
  std::map<std::uint64_t, Matrix> kept;
  double done = 0;
  for (const Cell& cell : study.cells) {
    if (!setting || !setting->serves(cell))
      execution.ranks->together([&] { setting.emplace(study, cell); });
    for (const Series& series : plan_cell(study, cell)) {
      if (kept.contains(series.identity)) continue;
      const double before = std::exchange(done, done + work_of(cell, series));
      kept[series.identity] = replicate(series.blocks, execution.part(before / total, done / total),
                                        series.start(*setting));
    }
    execution.ranks->on_root([&] {
      store(summarize_cell(study, cell, *setting,
                           [&](const Series& series) { return kept[series.identity]; }));
    });
    std::erase_if(kept, [&](const auto& entry) { return last_user[entry.first] == &cell; });
  }
}

}  // namespace pwinfer
