#include "parallel/world.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/require.hpp"

namespace pwinfer {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

std::unique_ptr<Ranks> join_world() {
  // Starting MPI with no launcher is slow, and fails where ssh is not installed.
  const bool launched =
      std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"},
                          [](const char* name) { return !environment(name).empty(); });
  std::unique_ptr<Ranks> ranks = launched ? start_mpi() : std::make_unique<Ranks>();
  const std::string_view tasks = environment("SLURM_STEP_NUM_TASKS");
  require(ranks->size() > 1 || tasks.empty() || tasks == "1",
          "srun started {} tasks that cannot reach each other; give it --mpi=pmix", tasks);
  return ranks;
}

}  // namespace pwinfer
