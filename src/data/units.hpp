#pragma once

#include "core/sample_view.hpp"
#include "pwinfer/data.hpp"
#include "pwinfer/design.hpp"

namespace pwinfer {

/// A row with all that a design needs to know of it.
struct Row {
  /// The unit of a row whose observations each stand alone.
  static constexpr std::uint32_t alone = -1;

  std::uint32_t point = 0;  ///< at first its own number, counted over both groups
  std::uint32_t group = 0;
  std::uint32_t stratum = 0;
  std::uint32_t unit = alone;
  double count = 1;   ///< of observations
  double weight = 1;  ///< of each, in a survey
};

/// Whether the options say which rows belong together, so that a table need not show it.
inline bool settles_units(const DesignOptions& given) {
  return given.independent || given.paired || given.series || !given.cluster.empty();
}

struct Units {
  DesignSummary summary;
  /// The rows that count, and their coordinates in the same order. A plain design needs no `rows`.
  std::vector<Row> rows;
  SampleView samples;
};

/// Who the rows of two groups are. Throws an InputError, which names the row or the value, if they
/// do not fit the design. With `has_sizes`, weights are the masses of independent observations.
Units find_units(const DataSet& data, const DesignOptions& options, bool has_sizes);

/// Each unit's number of observations in each group.
using UnitCounts = std::vector<std::array<double, 2>>;
UnitCounts unit_counts(std::span<const Row> rows);

}  // namespace pwinfer
