// Times the library's inner steps, for profiling. Items are replications.
#include <benchmark/benchmark.h>

#include "core/sampler.hpp"
#include "projection/projector.hpp"
#include "pwinfer/laws.hpp"
#include "resampling/draws.hpp"
#include "study/spaces.hpp"

namespace pwinfer {
namespace {

constexpr Index runs = 2048;

void sampling(benchmark::State& state) {
  const Samples space = make_population({"grid", 7}, 1, 1);
  const DrawSource draws = samples_from(space.r, space.s, {state.range(0), state.range(0)}, 1);
  Index first = 0;
  Vector r = space.r;
  Vector s = space.s;
  while (state.KeepRunning()) draws(first++, 1).draw(0, r, s);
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

// Permutations and resamples of equal rows, or of rows with survey weights.
void designs(benchmark::State& state) {
  set_threads(1);
  const Index n = state.range(0);
  Stream stream(Key(1, "designs"), 0);
  const auto distance = prepare_distance(normal_matrix(2 * n, 10, stream), {});
  Vector weights = Vector::Ones(2 * n);
  if (state.range(1) == 1) weights += normal_matrix(2 * n, 1, stream).cwiseAbs();
  Vector first = Vector::Zero(2 * n);
  first.head(n).setOnes();
  const Vector second = 1 - first.array();
  const DrawSource source = samples_from(normalized(first), normalized(second), {n, n}, 1);
  const Sampler splitter = Sampler::without_replacement(first + second, n);
  const auto permute = [&](Index b, Eigen::Ref<Vector> r, Eigen::Ref<Vector> s) {
    Stream main(Key(1, "splits"), b);
    Stream spare(Key(1, "spare"), b);
    splitter.draw(main, spare, r);
    r.array() *= weights.array();
    s = weights - r;
  };
  const auto resample = [&](Index b, Eigen::Ref<Vector> r, Eigen::Ref<Vector> s) {
    source(b, 1).draw(0, r, s);
    r.array() *= weights.array();
    s.array() *= weights.array();
  };
  while (state.KeepRunningBatch(64)) {
    benchmark::DoNotOptimize(distance->resampled_values({64, {n, n}, permute}));
    benchmark::DoNotOptimize(distance->resampled_values({64, {n, n}, resample}));
  }
}
BENCHMARK(designs)->ArgNames({"n", "weighted"})->ArgsProduct({{100, 1000, 20'000}, {0, 1}});

// The rest are the hottest kernels beside the hardware. Items are cycles, numbers or points.

void hardware_cycle(benchmark::State& state) {
  Index sum = 0;
  Index step = state.max_iterations;
  while (state.KeepRunningBatch(1024)) {
#pragma GCC unroll 16
    for (int i = 0; i < 1024; ++i) {
      sum += step;
      asm volatile("" : "+r"(sum), "+r"(step));
    }
  }
}
BENCHMARK(hardware_cycle);

Matrix normals(Index rows, Index columns) {
  Stream stream(Key(1, "kernels"), rows);
  return normal_matrix(rows, columns, stream);
}

void hardware_copy(benchmark::State& state) {
  Vector values = normals(100'000, 1);
  while (state.KeepRunningBatch(values.size() - 1024)) {
    std::copy(values.begin() + 1024, values.end(), values.begin());
    benchmark::ClobberMemory();
  }
}
BENCHMARK(hardware_copy);

void hardware_sort(benchmark::State& state) {
  const Matrix values = normals(100'000, 8);
  for (Index i = 0; state.KeepRunningBatch(values.rows()); ++i) {
    benchmark::DoNotOptimize(sorted(values.col(i % values.cols())));
  }
}
BENCHMARK(hardware_sort);

void hardware_multiply_add(benchmark::State& state) {
  const Matrix points = normals(20'000, 50);
  const Matrix directions = normals(50, 16);
  const Projector projector(points);
  RawBuffer storage;
  while (state.KeepRunningBatch(points.size() * directions.cols())) {
    benchmark::DoNotOptimize(projector.project(directions, storage).data());
  }
}
BENCHMARK(hardware_multiply_add);

}  // namespace
}  // namespace pwinfer
