#pragma once

#include "core/random.hpp"
#include "study/study.hpp"

namespace pwinfer {

/// A population with its prepared distance, which neighbouring cells share.
struct Setting {
  Setting(const Study& study, const Cell& cell);

  [[nodiscard]] bool serves(const Cell& other) const;

  const Cell& first_cell;
  Samples population;
  DistanceOptions options;  ///< with the number of frames settled
  std::unique_ptr<Distance> distance;
  Estimate estimate;
  std::optional<double> centre;
};

}  // namespace pwinfer
