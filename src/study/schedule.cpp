#include "study/schedule.hpp"

#include <map>

namespace pwinfer {

std::vector<Task> plan_study(const Study& study) {
  std::vector<Task> tasks;
  std::map<std::uint64_t, std::size_t> places;
  for (const Cell& cell : study.cells) {
    for (Series& series : plan_cell(study, cell)) {
      const auto [place, is_new] = places.emplace(series.identity, tasks.size());
      if (is_new) {
        tasks.push_back({&cell, std::move(series)});
        continue;
      }
      auto& outputs = tasks[place->second].series.outputs;
      for (const Series::Output& output : series.outputs) {
        if (std::ranges::count(outputs, output.name, &Series::Output::name) == 0)
          outputs.push_back(output);
      }
    }
  }
  return tasks;
}

Dispenser::Dispenser(const std::vector<Task>& tasks, const std::vector<Claim>& missing, int ranks)
    : queues_(tasks.size()), ranks_(ranks) {
  for (const Claim& claim : missing) {
    const Series& series = tasks[claim.task].series;
    Queue& queue = queues_[claim.task];
    queue.claims.push_back(claim);
    queue.blocks += claim.count;
    queue.block_cost = series.cost * static_cast<double>(series.blocks.size);
    total_ += queue.block_cost * static_cast<double>(claim.count);
  }
}

Claim Dispenser::take(Index task, Index wanted, Index least) {
  const std::scoped_lock lock(mutex_);
  if (is_closed_ || queues_.empty()) return {};
  if (task < 0 || queues_[task].blocks == 0) {
    while (next_fresh_ < std::ssize(queues_) && queues_[next_fresh_].blocks == 0) ++next_fresh_;
    const auto work_left = [](const Queue& queue) {
      return queue.block_cost * static_cast<double>(queue.blocks);
    };
    task = next_fresh_ < std::ssize(queues_)
               ? next_fresh_++
               : std::ranges::max_element(queues_, {}, work_left) - queues_.begin();
    wanted = least;
  }
  Queue& queue = queues_[task];
  if (queue.blocks == 0) return {};
  // Claims shrink towards the end, so that the ranks finish together.
  if (next_fresh_ == std::ssize(queues_))
    wanted = std::min(wanted, std::max(queue.blocks / ranks_, least));
  Claim& rest = queue.claims.front();
  const Claim claim{task, rest.first, std::min(wanted, rest.count)};
  rest.first += claim.count;
  if ((rest.count -= claim.count) == 0) queue.claims.pop_front();
  queue.blocks -= claim.count;
  out_ += queue.block_cost * static_cast<double>(claim.count);
  return claim;
}

void Dispenser::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
}

double Dispenser::fraction() const {
  const std::scoped_lock lock(mutex_);
  return total_ > 0 ? out_ / total_ : 1;
}

}  // namespace pwinfer
