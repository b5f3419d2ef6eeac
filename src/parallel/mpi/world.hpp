#pragma once

#include <memory>

#include "pwinfer/execution.hpp"

namespace pwinfer {

/// The ranks that a launcher started, or this process alone. MPI ends with the returned object.
std::unique_ptr<Ranks> join_world();

/// The build has one of two definitions of these.
extern const bool has_mpi;
std::unique_ptr<Ranks> start_mpi();

/// After a failure: ends the job with this message, unless all ranks soon fail too. The others
/// would wait for ever on a rank that failed alone.
void abort_if_alone(const char* message, int status);

}  // namespace pwinfer
