#pragma once

#include "core/job.hpp"
#include "study/setting.hpp"

namespace pwinfer {

/// A run of replications. Its numbers depend on its identity alone, so cells can share it.
struct Series {
  struct Output {
    std::string name;  ///< in the cell
    Index column = 0;
    bool is_attribute = false;  ///< one whole number, and not a dataset
  };

  /// Names an output's numbers in a result file.
  [[nodiscard]] std::uint64_t identity_of(const Output& output) const {
    return Key(identity, output.name).bits();
  }

  std::uint64_t identity = 0;
  Blocks blocks;
  std::vector<Output> outputs;
  /// The setting must outlive the function that this returns.
  std::function<BlockFunction(Setting&)> start;
  std::uint64_t family = 0;  ///< these two as in a Task
  double cost = 1;
};

/// The series that a cell needs. The study must outlive them.
std::vector<Series> plan_cell(const Study& study, const Cell& cell);

/// Name the cell's population, and the samples from it.
Key population_key(const Study& study, const Cell& cell);
Key samples_key(const Study& study, const Cell& cell);

/// The bootstrap's observed pair: the frequencies of the first replication, r and then s.
Matrix observed_pair(const Study& study, const Cell& cell, const Setting& setting);

}  // namespace pwinfer
