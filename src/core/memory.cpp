#include "core/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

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

double resident_bytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace pwinfer
