#pragma once

#include "study/plan.hpp"

namespace pwinfer {

struct Dataset {
  std::string name;
  Matrix values;
  std::uint64_t identity = 0;  ///< equal ones, except 0, mean equal numbers, which are stored once
  bool is_matrix = false;
};

struct CellResult {
  Record attributes;  ///< the parameters and the population's value
  Record results;
  std::vector<Dataset> datasets;
};

/// A cell's datasets and summary, given a way to get all the replications of a series.
CellResult summarize_cell(const Study& study, const Cell& cell, const Setting& setting,
                          const std::function<Matrix(const Task&)>& replications);

}  // namespace pwinfer
