#include "study/worker.hpp"

#include <fmt/format.h>

#include "core/stopwatch.hpp"

namespace pwinfer {
namespace {

// A question is a task, the blocks wanted and the least worth taking. Wanting none closes the work.
constexpr Ranks::Message closing{-1, 0, 0};

void work(const Study& study, const std::vector<Task>& tasks, const WorkerHooks& hooks,
          const Ranks::Service& ask, const std::function<void()>& report) {
  std::optional<Setting> setting;
  BlockFunction compute;
  Index current = -1;
  Index wanted = threads();
  for (double longest = 0;;) {
    const auto [task_index, first, count] =
        ask(hooks.should_stop(longest) ? closing : Ranks::Message{current, wanted, threads()});
    if (count == 0) return;
    const Task& task = tasks[task_index];
    const Blocks& blocks = task.series.blocks;
    const Stopwatch whole;
    std::vector<Matrix> results(count);
    try {
      if (std::exchange(current, task_index) != task_index) {
        compute = nullptr;
        compute = task.series.start(setting_for(study, *task.cell, setting));
      }
      const Stopwatch computing;
      const auto one = [&, first = first](Index i) {
        results[i] = compute_block(blocks, first + i, compute);
      };
      if (blocks.small) {
        parallel_for(count, one);
      } else {
        for (Index i = 0; i < count; ++i) one(i);
      }
      const double rounds =
          hooks.claim_seconds / computing.seconds() * static_cast<double>(count) / threads();
      wanted =
          threads() * static_cast<Index>(std::clamp(rounds, 1.0, 8.0 * static_cast<double>(count)));
    } catch (const SolverError& error) {
      throw SolverError(fmt::format("cell {}, {}: {}", task.cell - study.cells.data(),
                                    task.series.outputs[0].name, error.what()));
    }
    for (Index i = 0; i < count; ++i) hooks.keep(task, first + i, results[i]);
    hooks.save(false);
    longest = std::max(longest, whole.seconds());
    report();
  }
}

}  // namespace

Setting& setting_for(const Study& study, const Cell& cell, std::optional<Setting>& current) {
  return current && current->serves(cell) ? *current : current.emplace(study, cell);
}

void work_through(const Study& study, const std::vector<Task>& tasks,
                  const std::vector<Claim>& missing, const WorkerHooks& hooks,
                  const Execution& execution) {
  const Ranks& ranks = *execution.ranks;
  Dispenser dispenser(tasks, missing, ranks.size());
  const auto service = [&](const Ranks::Message& question) {
    if (question == closing) dispenser.close();
    const Claim claim = dispenser.take(question[0], question[1], question[2]);
    return Ranks::Message{claim.task, claim.first, claim.count};
  };
  ranks.serve(service, [&](const Ranks::Service& ask) {
    try {
      work(study, tasks, hooks, ask, [&] { execution.progress(dispenser.fraction()); });
    } catch (...) {
      ask(closing);
      hooks.save(true);
      throw;
    }
    hooks.save(true);
  });
}

}  // namespace pwinfer
