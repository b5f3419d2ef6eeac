#include "core/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "core/require.hpp"

namespace pwinfer {

void require_memory(double bytes, std::string_view what, std::string_view advice) {
  if (bytes < 1e8) return;
  rlimit cap{};
  getrlimit(RLIMIT_AS, &cap);
  const double machine =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  const double available = 0.75 * std::min(machine, static_cast<double>(cap.rlim_cur));
  require(bytes <= available, "{} needs {:.1f} GB of memory, but only {:.1f} GB can be used; {}",
          what, bytes / 1e9, available / 1e9, advice);
}

void prefer_huge_pages(void* data, std::size_t bytes) {
  constexpr std::size_t huge_page = 1 << 21;
  if (bytes >= 2 * huge_page && std::align(huge_page, huge_page, data, bytes) != nullptr) {
    madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

Matrix large_matrix(Index rows, Index columns) {
  Matrix matrix(rows, columns);
  prefer_huge_pages(matrix.data(), sizeof(double) * matrix.size());
  return matrix;
}

double resident_bytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace pwinfer
