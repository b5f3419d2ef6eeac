#pragma once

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
  std::vector<std::string> labels;  ///< columns to keep for a design
};

/// Two tables of observations, one with a group column, or one with two weight columns.
DataSet select_data(std::span<const Table> tables, const Selection& selection);

}  // namespace pwinfer
