#pragma once

#include <array>
#include <string>
#include <vector>

#include "pwinfer/data.hpp"

namespace pwinfer {

enum class Header { automatic, yes, no };

template <>
inline constexpr auto names<Header> = std::array{"auto", "yes", "no"};

/// Settles what a table leaves ambiguous.
struct TableFormat {
  Decimal decimal = Decimal::automatic;
  Header header = Header::automatic;
  std::string encoding;  ///< as iconv names it; empty for UTF-8
};

/// Two files of observations, one file with a group column, or one with two weight columns.
struct InputOptions {
  std::vector<std::string> paths;  ///< "-" is standard input, and FILE.h5:/NAME a dataset
  std::vector<std::string> weights;
  std::string by;
  std::vector<std::string> groups;
  std::vector<std::string> columns;
  std::vector<std::string> exclude;
  TableFormat format;
  std::vector<std::string> missing;
  std::vector<std::string> categorical;
  std::string each;

  [[nodiscard]] Selection selection() const {
    return {weights, by, groups, columns, exclude, missing, categorical, {}, false, each};
  }
};

/// A data set of two groups as plain samples, with its account of the rows and columns.
struct Input {
  struct Group {
    std::string name;
    Index rows = 0;     ///< used
    Index dropped = 0;  ///< for a missing value
  };
  using Ignored = DataSet::Ignored;

  Samples samples;  ///< a point for each row: repeats are not merged
  std::vector<std::string> columns;
  std::array<Group, 2> groups;
  std::vector<Ignored> ignored;
  std::vector<std::string> notes;  ///< on other lines that were left out, and on missing headers
};

/// Rank 0 reads the files, and every rank gets the result or the error.
std::vector<Table> read_tables(const InputOptions& options, const Ranks& ranks = Ranks::single());
Input read_input(const InputOptions& options, const Ranks& ranks = Ranks::single());
Input plain_input(const DataSet& data);

/// Sets the options' frames from a table with one frame a row and an optional column `weight`.
/// Columns named after the `coordinates` are matched by name, and others by position.
void read_projections(const std::string& path, const std::vector<std::string>& coordinates,
                      DistanceOptions& options, const TableFormat& format = {},
                      const Ranks& ranks = Ranks::single());

}  // namespace pwinfer
