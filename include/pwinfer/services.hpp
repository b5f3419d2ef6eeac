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

/// How far apart are the two groups? Only rank 0 gets the answer.
Description distance(const DataSet& data, const Request& request, const Execution& execution = {});

/// Do they differ, by how much, and where? It also stores the result, if the request has an output.
Description compare(const DataSet& data, const Request& request, const Execution& execution = {});

}  // namespace pwinfer::services
