// Times the library's inner steps, for profiling. Items are replications.
#include <benchmark/benchmark.h>

#include "inference/pair_sampler.hpp"
#include "study/spaces.hpp"

namespace pwinfer {
namespace {

constexpr Index runs = 2048;

void sampling(benchmark::State& state) {
  const Samples space = make_population({"grid", 7}, 1, 1);
  const PairSampler sampler(space.r, space.s, {state.range(0), state.range(0)}, 1);
  Index first = 0;
  while (state.KeepRunning()) benchmark::DoNotOptimize(sampler.counts(first++));
}
BENCHMARK(sampling)->ArgName("n")->Arg(25)->Arg(1000)->Arg(1'000'000)->Arg(1'000'000'000);

void grid_study(benchmark::State& state) {
  set_threads(1);
  const Samples space = make_population({"grid", state.range(0)}, 1, 1);
  const auto distance =
      prepare_distance(space.points, {.p = static_cast<double>(state.range(1)) / 2});
  while (state.KeepRunningBatch(runs)) {
    benchmark::DoNotOptimize(
        state.range(2) == 0
            ? finite_sample_law(*distance, space.r, space.s, {1000, 1000}, {}, {runs})
            : limit_law(*distance, space.r, space.s, {1000, 1000}, {runs}));
  }
}
BENCHMARK(grid_study)
    ->ArgNames({"L", "2p", "limit"})
    ->ArgsProduct({{7, 16, 17}, {2, 3, 4}, {0, 1}});

void clouds(benchmark::State& state) {
  set_threads(1);
  Stream stream(Key(1, "clouds"), 0);
  const Matrix x = normal_matrix(state.range(0), state.range(1), stream);
  const Matrix y = normal_matrix(state.range(0), state.range(1), stream);
  while (state.KeepRunning())
    benchmark::DoNotOptimize(distance(pool(x, y), {.n_projections = 100}));
}
BENCHMARK(clouds)
    ->ArgNames({"n", "d"})
    ->ArgsProduct({{100, 100'000}, {2, 50}})
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace pwinfer
