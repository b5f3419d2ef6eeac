// Which rows move together. docs/designs.md says how to choose.
#pragma once

#include <vector>

#include "pwinfer/names.hpp"

namespace pwinfer {

/// Each name is that of a column in the groups' `labels`. With none, the rows are independent.
struct DesignOptions {
  std::optional<std::string> paired;  ///< an empty name pairs the rows by their order
  std::string cluster;
  std::string strata;
  std::optional<std::string> series;  ///< an empty name takes the rows' order for time
  std::optional<Index> block_length;  ///< by default, from the serial correlation
  std::string survey_weights;
  bool independent = false;  ///< whatever a table's columns suggest

  /// The columns that these name.
  [[nodiscard]] std::vector<std::string> columns() const;
};

/// Throws an InputError unless the options go together.
void validate(const DesignOptions& options);

enum class DesignKind { independent, paired, cluster, strata, series };

template <>
inline constexpr auto names<DesignKind> =
    std::array{"independent", "paired", "cluster", "strata", "series"};

/// What the design turned out to be. A unit is a pair, a cluster, a block or else an observation.
struct DesignSummary {
  DesignKind kind = DesignKind::independent;
  std::string column;                ///< that gives the kind; empty for the rows' order
  std::array<Index, 2> own_units{};  ///< with rows in that group alone
  Index crossing_units = 0;          ///< with rows in both
  Index unmatched_rows = 0;  ///< that a test leaves out, so that the groups' units match in size
  Index block_length = 0;    ///< of a series, in rows of one group

  std::string strata_column;
  Index strata = 0;          ///< with both groups
  Index dropped_strata = 0;  ///< with only one
  Index dropped_rows = 0;    ///< in those

  bool has_survey_weights = false;

  [[nodiscard]] Index units() const { return own_units[0] + own_units[1] + crossing_units; }
  /// Whether the observations are independent and equally weighted, as the paper's methods assume.
  [[nodiscard]] bool is_plain() const {
    return kind == DesignKind::independent && !has_survey_weights;
  }
};

}  // namespace pwinfer
