#pragma once

#include <map>

#include "inference/warm_start.hpp"
#include "study/study.hpp"

namespace pwinfer {

/// A population with its prepared distance, which neighbouring cells share.
struct Setting {
  Setting(const Study& study, const Cell& cell);

  [[nodiscard]] bool serves(const Cell& other) const;

  /// The pilot for samples from (r, s), which `key` names. It runs once.
  const WarmStart& warm_start(Key key, const Vector& r, const Vector& s, Sizes sizes);

  const Cell& first_cell;
  Samples population;
  std::unique_ptr<Distance> distance;
  Estimate estimate;
  std::optional<double> centre;
  std::map<std::uint64_t, WarmStart> pilots;
};

}  // namespace pwinfer
