#pragma once

#include <string_view>

namespace pwinfer {

/// What mpirun or srun asks of this process. The default is to run alone.
struct Launch {
  bool offers_mpi = false;
  int size = 1;                    ///< the least number of ranks that the launcher started
  std::string_view size_variable;  ///< where it says so
};

/// Every descendant of a rank inherits the launcher's variables, but only one can be that rank.
Launch find_launch();

/// Notes that this rank starts MPI. False if an earlier pwinfer did, and a second start would
/// crash.
bool claim_rank();

}  // namespace pwinfer
