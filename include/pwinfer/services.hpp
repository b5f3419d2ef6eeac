// One function for each of a user's tasks on samples. Those on studies are in study.hpp.
#pragma once

#include "pwinfer/description.hpp"
#include "pwinfer/request.hpp"

namespace pwinfer::services {

/// Reads the request's files for `in_distance` or `in_compare`, and into the request its table of
/// projections.
DataSet read(Request& request, Scope command, const Ranks& ranks = Ranks::single());

/// The data set that the request chooses from tables in memory.
DataSet select(std::vector<Table> tables, const Request& request, Scope command);

/// How far apart are the groups? Only rank 0 gets the answer.
Description distance(const DataSet& data, const Request& request, const Execution& execution = {});

/// Whether comparing it takes many comparisons: of over two groups, or of subsets.
inline bool has_many(const DataSet& data) {
  return data.groups.size() > 2 || !data.subsets.empty();
}

/// Do they differ, by how much, and where? It also stores the result, if the request has an output.
/// Many comparisons then save their work as a study does, and throw `Stopped` if they are asked to
/// stop. Only rank 0 gets their answer.
Description compare(const DataSet& data, const Request& request, const Execution& execution = {});

}  // namespace pwinfer::services
