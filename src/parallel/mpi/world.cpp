#include "parallel/mpi/world.hpp"

#include "core/require.hpp"
#include "parallel/mpi/launcher.hpp"

namespace pwinfer {

std::unique_ptr<Ranks> join_world() {
  const Launch launch = find_launch();
  require(!launch.offers_mpi || claim_rank(),
          "a rank can start MPI only once; give each command its own mpirun, or set "
          "PWINFER_MPI=off to run this one alone");
  std::unique_ptr<Ranks> ranks = launch.offers_mpi ? start_mpi() : std::make_unique<Ranks>();
  require(ranks->size() > 1 || launch.size == 1,
          "{} tasks were started ({}) that cannot reach each other, because their launcher does "
          "not suit pwinfer's MPI; use that MPI's mpirun, or srun --mpi=pmix, or set "
          "PWINFER_MPI=off to run each task alone",
          launch.size, launch.size_variable);
  return ranks;
}

}  // namespace pwinfer
