#include "pwinfer/execution.hpp"

#include <omp.h>
#include <unistd.h>

#include "core/memory.hpp"
#include "core/random.hpp"
#include "core/require.hpp"

namespace pwinfer {

void Ranks::on_root(const std::function<void()>& work) const {
  together([&] {
    if (rank() == 0) work();
  });
}

void Ranks::share_node() const {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const auto node = static_cast<double>(Key(0, host.data()).bits());
  share_memory((gather(Matrix::Constant(1, 1, node)).array() == node).count());
}

const Ranks& Ranks::single() {
  static const Ranks ranks;
  return ranks;
}

Execution Execution::part(double from, double to) const {
  return {ranks, [whole = progress, from, to](double done) { whole(from + (to - from) * done); }};
}

void set_threads(Index count) {
  require(count >= 1 && count <= limits::threads, "threads must be from 1 to {}, not {}",
          limits::threads, count);
  omp_set_num_threads(static_cast<int>(count));
}

int cores() { return omp_get_num_procs(); }

int threads() { return omp_get_max_threads(); }

}  // namespace pwinfer
