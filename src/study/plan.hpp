#pragma once

#include "core/job.hpp"
#include "study/setting.hpp"

namespace pwinfer {

/// A task of a study, which cells can share.
struct Series {
  struct Output {
    std::string name;  ///< in the cell
    Index column = 0;
    bool is_attribute = false;  ///< one whole number, and not a dataset
  };

  /// Names an output's numbers in a result file.
  [[nodiscard]] std::uint64_t identity_of(const Output& output) const {
    return Key(task.identity, output.name).bits();
  }

  Task task;
  std::vector<Output> outputs;
  /// The task's start. The setting must outlive the function that this returns.
  std::function<BlockFunction(Setting&)> start;
};

/// The series that a cell needs. The study must outlive them.
std::vector<Series> plan_cell(const Study& study, const Cell& cell);

/// Each distinct series of a study, with the outputs of all the cells that share it. Their tasks
/// start from `settings`, which must outlive them.
std::vector<Series> plan_study(const Study& study, Settings& settings);

/// Name the cell's population, and the samples from it.
Key population_key(const Study& study, const Cell& cell);
Key samples_key(const Study& study, const Cell& cell);

/// The bootstrap's observed pair: the frequencies of the first replication, r and then s.
Matrix observed_pair(const Study& study, const Cell& cell, const Setting& setting);

}  // namespace pwinfer
