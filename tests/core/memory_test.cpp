#include "core/memory.hpp"

#include <fstream>

#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

double limit_with(const std::vector<std::pair<std::string, std::string>>& files) {
  const auto root = std::filesystem::path(testing::TempDir()) / std::to_string(getpid());
  for (const auto& [name, text] : files) {
    create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  const double limit = cgroup_limit(root);
  remove_all(root);
  return limit;
}

TEST(Memory, TakesTheLeastLimitOnTheWayToItsCgroup) {
  EXPECT_EQ(limit_with({{"proc/self/cgroup", "0::/slurm/job_7/task_0\n"},
                        {"sys/fs/cgroup/slurm/memory.max", "9000\n"},
                        {"sys/fs/cgroup/slurm/job_7/memory.max", "4000\n"},
                        {"sys/fs/cgroup/slurm/job_8/memory.max", "1000\n"},
                        {"sys/fs/cgroup/slurm/job_7/task_0/memory.max", "max\n"}}),
            4000);
  EXPECT_EQ(limit_with({{"proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n0::/\n"},
                        {"sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1000\n"},
                        {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "3000\n"}}),
            3000);
  EXPECT_EQ(limit_with({{"proc/self/cgroup", "0::/\n"}}), HUGE_VAL);
}

}  // namespace
}  // namespace pwinfer
