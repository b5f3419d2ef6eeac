#include "core/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <memory>

#include "core/require.hpp"
#include "pwinfer/execution.hpp"

namespace pwinfer {
namespace {

constexpr std::size_t huge_page = 1 << 21;

// An estimate counts only the largest arrays, so it must leave more room than a measurement.
constexpr double share_for_estimates = 0.75;
constexpr double share_for_measurements = 0.85;

std::atomic<Index> ranks_on_node = 1;

double page_bytes() { return static_cast<double>(sysconf(_SC_PAGESIZE)); }

void require_share(double bytes, double share, std::string_view what, std::string_view advice) {
  static const double cgroup = cgroup_limit();
  static const double machine = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * page_bytes();
  rlimit cap{};
  getrlimit(RLIMIT_AS, &cap);
  const Index ranks = ranks_on_node;
  const double usable = share * std::min(std::min(machine, cgroup) / static_cast<double>(ranks),
                                         static_cast<double>(cap.rlim_cur));
  if (bytes <= usable) return;
  throw OutOfRoom(fmt::format(
      "{} needs {:.3g} GB of memory, but only {:.3g} GB can be used{}; {}{}{}", what, bytes / 1e9,
      usable / 1e9, ranks > 1 ? fmt::format(" by each of {} ranks on this node", ranks) : "",
      ranks > 1 ? "start fewer ranks a node, with more --threads; or " : "",
      cgroup < machine ? "raise the cgroup's limit (SLURM's --mem); or " : "", advice));
}

}  // namespace

void require_memory(double bytes, std::string_view what, std::string_view advice) {
  require_share(bytes, share_for_estimates, what, advice);
}

void require_headroom(double bytes) {
  require_share(resident_bytes() + bytes, share_for_measurements, "this much of the work",
                threads() > 1 ? "use fewer --threads, or fewer points (--bins)"
                              : "use fewer points (--bins), or fewer --n-projections");
}

void share_memory(Index ranks) { ranks_on_node = ranks; }

// A line is ID:CONTROLLERS:PATH, with no controllers in version 2.
double cgroup_limit(const std::filesystem::path& root) {
  double least = HUGE_VAL;
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, path);) {
    if (!controllers.empty() && controllers.find("memory") == std::string::npos) continue;
    const char* name = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
    std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
    for (const std::filesystem::path& part : std::filesystem::path(path)) {
      folder /= part.relative_path();
      if (double limit = 0; std::ifstream(folder / name) >> limit) least = std::min(least, limit);
    }
  }
  return least;
}

void prepare_pages(void* data, std::size_t bytes) {
  if (bytes < 2 * huge_page) return;
  require_headroom(static_cast<double>(bytes));
  std::align(huge_page, huge_page, data, bytes);
  madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

Matrix large_matrix(Index rows, Index columns) {
  Matrix matrix(rows, columns);
  prepare_pages(matrix.data(), sizeof(double) * matrix.size());
  return matrix;
}

// Pages of files do not count, since the kernel can drop them.
double resident_bytes() {
  double pages = 0;
  double of_files = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages >> of_files;
  return (pages - of_files) * page_bytes();
}

}  // namespace pwinfer
