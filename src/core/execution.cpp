#include "pwinfer/execution.hpp"

#include <omp.h>

#include "core/require.hpp"

namespace pwinfer {

void Ranks::on_root(const std::function<void()>& work) const {
  together([&] {
    if (rank() == 0) work();
  });
}

const Ranks& Ranks::single() {
  static const Ranks ranks;
  return ranks;
}

Execution Execution::part(double from, double to) const {
  return {ranks, [whole = progress, from, to](double done) { whole(from + (to - from) * done); }};
}

void set_threads(int count) {
  require(count >= 1 && count <= limits::threads, "threads must be from 1 to {}, not {}",
          limits::threads, count);
  omp_set_num_threads(count);
}

int threads() { return omp_get_max_threads(); }

}  // namespace pwinfer
