#pragma once

#include <map>

#include "pwinfer/laws.hpp"
#include "study/study.hpp"

namespace pwinfer {

/// Whether replications may climb from the local maxima of (r, s) in place of a full search.
struct WarmStart {
  std::shared_ptr<const Distance> distance;  ///< null when they may not
  Index misses = 0;  ///< pilot replications where that fell short of the full search
};

/// A population with its prepared distance, which neighbouring cells share.
struct Setting {
  Setting(const Study& study, const Cell& cell);

  [[nodiscard]] bool serves(const Cell& other) const;

  /// Solves a pilot of samples from (r, s) both ways, once for each `key`, and allows warm starts
  /// only if none of them misses.
  const WarmStart& warm_start(Key key, const Vector& r, const Vector& s, Sizes sizes);

  const Cell& first_cell;
  Samples population;
  std::unique_ptr<Distance> distance;
  Estimate estimate;
  std::optional<double> centre;
  std::map<std::uint64_t, WarmStart> pilots;
};

/// Holds one setting at a time.
struct Settings {
  /// The last one if it serves that cell, or else a new one in its place.
  Setting& of(const Cell& cell) {
    return last && last->serves(cell) ? *last : last.emplace(study, cell);
  }

  const Study& study;
  std::optional<Setting> last;
};

}  // namespace pwinfer
