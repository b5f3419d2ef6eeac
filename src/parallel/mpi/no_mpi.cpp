#include "core/require.hpp"
#include "parallel/mpi/world.hpp"

namespace pwinfer {

const bool has_mpi = false;

std::unique_ptr<Ranks> start_mpi() {
  refuse(
      "this pwinfer was built without MPI; run it directly or with PWINFER_MPI=off, or install MPI "
      "and build it again");
}

void abort_if_alone(const char* /*message*/, int /*status*/) {}

}  // namespace pwinfer
