#pragma once

#include <deque>

#include "core/loops.hpp"
#include "pwinfer/laws.hpp"

namespace pwinfer {

/// A result that can be had once its agenda has run.
template <class Result>
using Later = std::function<Result()>;

/// The draws of several methods on one space. They advance side by side, so that the share of the
/// blocks done is the share of the time.
class Agenda {
 public:
  explicit Agenda(Index points) : points_(points) {}

  /// Returns where `run` will put the replications, a row for each.
  const Matrix& add(Index count, BlockFunction compute, Index outputs = 1);

  void run(const Execution& execution);

  /// Adds the last draws, runs, and returns them.
  Vector run(Index count, const Execution& execution, BlockFunction compute) {
    const Matrix& draws = add(count, std::move(compute));
    run(execution);
    return draws;
  }

 private:
  struct Entry {
    Blocks blocks;
    BlockFunction compute;
    Matrix rows;
  };

  Index points_;
  std::deque<Entry> entries_;
};

/// Plans one method, with `plan(agenda)`, and runs it.
template <class Plan>
auto run_alone(Index points, const Execution& execution, Plan plan) {
  Agenda agenda(points);
  const auto result = plan(agenda);
  agenda.run(execution);
  return result();
}

}  // namespace pwinfer
