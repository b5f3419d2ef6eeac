#include "parallel/dispenser.hpp"

#include <algorithm>
#include <utility>

namespace pwinfer {

void Dispenser::Pace::add(double cost, double taken) {
  seconds += taken;
  done += cost;
  left -= cost;
}

Dispenser::Dispenser(const Job& job, const std::vector<Claim>& missing, int ranks)
    : queues_(job.size()), ranks_(ranks) {
  for (const Claim& claim : missing) {
    const Task& task = job[claim.task];
    if (!families_.contains(task.family)) trials_.push_back(claim.task);
    Queue& queue = queues_[claim.task];
    queue.family = &families_[task.family];
    queue.block_cost = task.cost * static_cast<double>(task.blocks.rows_of(0));
    if (queue.blocks == 0) queue.family->set_up.left += 1;
    queue.family->computing.left += queue.block_cost * static_cast<double>(claim.count);
    queue.claims.push_back(claim);
    queue.blocks += claim.count;
  }
}

Index Dispenser::choose(Index task) {
  if (!trials_.empty()) {
    task = trials_.front();
    trials_.pop_front();
    return task;
  }
  if (task >= 0 && queues_[task].blocks > 0) return task;
  while (next_fresh_ < std::ssize(queues_) && queues_[next_fresh_].blocks == 0) ++next_fresh_;
  if (next_fresh_ < std::ssize(queues_)) return next_fresh_++;
  const auto work_left = [](const Queue& queue) {
    return queue.block_cost * static_cast<double>(queue.blocks);
  };
  return std::ranges::max_element(queues_, {}, work_left) - queues_.begin();
}

Claim Dispenser::take(Index last, Index wanted, Index least) {
  const std::scoped_lock lock(mutex_);
  if (is_closed_ || queues_.empty()) return {};
  const Index task = choose(last);
  if (task != last) wanted = least;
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
  blocks_out_ += claim.count;
  return claim;
}

void Dispenser::finish(Index task, Index blocks, double set_up, double computing) {
  const std::scoped_lock lock(mutex_);
  Queue& queue = queues_[task];
  queue.family->set_up.add(std::exchange(queue.is_started, true) ? 0 : 1, set_up);
  queue.family->computing.add(queue.block_cost * static_cast<double>(blocks), computing);
  blocks_out_ -= blocks;
}

void Dispenser::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
}

bool Dispenser::is_closed() const {
  const std::scoped_lock lock(mutex_);
  return is_closed_;
}

bool Dispenser::is_busy() const {
  const std::scoped_lock lock(mutex_);
  return blocks_out_ > 0;
}

double Dispenser::fraction() const {
  const std::scoped_lock lock(mutex_);
  double spent = 0;
  double left = 0;
  for (const auto& [key, family] : families_) {
    if (family.computing.done == 0) return 0;
    spent += family.set_up.seconds + family.computing.seconds;
    left += family.set_up.seconds_left() + family.computing.seconds_left();
  }
  return left > 0 ? spent / (spent + left) : 1;
}

}  // namespace pwinfer
