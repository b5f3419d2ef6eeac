#include "study/study_job.hpp"

#include <fmt/format.h>

namespace pwinfer {

StudyJob::StudyJob(const Study& study) : study_(study) {
  std::map<std::uint64_t, std::size_t> places;
  for (const Cell& cell : study.cells) {
    for (Series& planned : plan_cell(study, cell)) {
      const auto [place, is_new] = places.emplace(planned.identity, tasks.size());
      const std::size_t i = place->second;
      if (is_new) {
        tasks.push_back(
            {planned.identity,
             fmt::format("cell {}, {}", &cell - study.cells.data(), planned.outputs[0].name),
             planned.blocks, [this, i, &cell] { return series[i].start(setting_for(cell)); },
             planned.family, planned.cost});
        series.push_back(std::move(planned));
        continue;
      }
      for (const Series::Output& output : planned.outputs) {
        if (std::ranges::count(series[i].outputs, output.name, &Series::Output::name) == 0)
          series[i].outputs.push_back(output);
      }
    }
  }
}

Setting& StudyJob::setting_for(const Cell& cell) {
  return setting_ && setting_->serves(cell) ? *setting_ : setting_.emplace(study_, cell);
}

}  // namespace pwinfer
