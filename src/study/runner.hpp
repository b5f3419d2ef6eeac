#pragma once

#include "study/study.hpp"

namespace pwinfer {

struct Dataset {
  std::string name;
  std::uint64_t identity;  ///< equal identities mean equal numbers, which are stored once
  std::shared_ptr<const Matrix> values;
  bool is_matrix = false;
};

struct CellResult {
  Record attributes;  ///< the parameters and the population's value
  Record results;
  std::vector<Dataset> datasets;
};

/// Computes the cells in order, and hands each to `store` on rank 0.
void run_cells(const Study& study, const Execution& execution,
               const std::function<void(const CellResult&)>& store);

}  // namespace pwinfer
