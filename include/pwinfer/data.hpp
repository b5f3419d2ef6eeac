#pragma once

#include "pwinfer/design.hpp"
#include "pwinfer/samples.hpp"
#include "pwinfer/table.hpp"

namespace pwinfer {

/// The rows of one group, in their own order and with no repeats merged.
struct Group {
  std::string name;
  /// A row's coordinates, read where they lie.
  std::shared_ptr<const Points> points;
  Vector weights;     ///< how often each row counts; empty for once
  Index dropped = 0;  ///< further rows, which have a missing value
  /// The columns that a design names, with a cell for each row.
  Table labels;
  /// Each row's place among the group's rows, the dropped ones included. Empty if none was dropped.
  std::vector<Index> positions;

  [[nodiscard]] Index place_of(Index row) const { return positions.empty() ? row : positions[row]; }
};

/// What a column means. docs/tables.md has the rules.
enum class Kind { measurement, category, unit, time, index, text, description, empty };

template <>
inline constexpr auto names<Kind> =
    std::array{"measurement",          "category", "unit", "time", "row index", "text",
               "describes the groups", "empty"};

/// What a coordinate for the combined test stands for, in the column of its name.
struct Mark {
  enum class Role { measurement, level, gap };

  Role role = Role::measurement;  ///< or else whether a row has one level, or no value
  std::string level;
  Index levels = 1;  ///< the coordinates of its category
  Index gap = -1;    ///< the coordinate that says where this one is missing
};

struct DataSet;

/// The rows with one value of a column.
struct Subset {
  std::string label;
  std::shared_ptr<const DataSet> data;  ///< null if they make no data set
  std::string reason;                   ///< why not
};

/// Rows in any number of groups, and an account of what was left out.
struct DataSet {
  struct Ignored {
    std::string column;
    std::string reason;
  };

  std::vector<Group> groups;
  std::vector<std::string> columns;  ///< of the coordinates, all different
  std::vector<Ignored> ignored;
  std::vector<std::string> notes;   ///< on other lines that were left out, and on missing headers
  std::string grouping;             ///< what made the groups, for messages
  std::shared_ptr<Matrix> storage;  ///< of the points, unless they are the caller's

  std::vector<std::pair<std::string, Kind>> kinds;  ///< of the tables' columns
  /// The pairs, clusters or series that the tables show, and why; or the question that they raise.
  std::optional<DesignOptions> shown_design;
  std::string design_reason;
  std::string design_doubt;

  /// What the combined test takes, where that is more: incomplete rows too, and marks for
  /// categories and missing values. Its columns are in the order of their names.
  std::shared_ptr<const DataSet> tested;
  std::vector<Mark> marks;    ///< of each column, in such a data set
  std::vector<Index> places;  ///< of the coordinates among the tested columns

  std::string subset_column;
  std::vector<Subset> subsets;  ///< of the same rows, with the same kinds of column and design

  /// Two of the groups, with no copy of their points.
  [[nodiscard]] DataSet pair(std::size_t first, std::size_t second) const;
};

/// The groups "x" and "y", with the columns "1", "2", ...
DataSet data_set(const Points& x, const Points& y, Vector x_weights = {}, Vector y_weights = {});

/// The same with no copy. The points must be matrices or maps, and outlive the data set.
DataSet data_view(const Points& x, const Points& y, Vector x_weights = {}, Vector y_weights = {});

/// Which rows and columns of one or two tables make a data set.
struct Selection {
  std::vector<std::string> weights;  ///< one column, or one for each of two samples
  std::string by;
  std::vector<std::string> groups;  ///< empty for all
  std::vector<std::string> columns;
  std::vector<std::string> exclude;
  std::vector<std::string> missing;  ///< further codes for a missing value, or "none"
  std::vector<std::string> categorical;
  /// For a comparison: the design as far as it is known. Its columns are kept as labels.
  std::optional<DesignOptions> design;
  bool is_for_combined_test = false;  ///< which also takes categories and missing values
  std::string each;                   ///< the column whose values make subsets
};

/// Two tables of observations, one with a group column, or one with two weight columns.
DataSet select_data(std::vector<Table> tables, const Selection& selection);

}  // namespace pwinfer
