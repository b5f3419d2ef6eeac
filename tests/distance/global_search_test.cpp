// The search against brute force, which uses no gradient and no start from the data.
#include "distance/frame_search.hpp"
#include "projection/orthonormal.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

double brute_force(const Samples& samples, const DistanceOptions& options, Index frames,
                   Stream& stream) {
  const FrameSearch search(samples.points, options);
  const auto cost = search.cost(normalized(samples.r), normalized(samples.s));
  const Index dimension = samples.points.cols();
  RawBuffer storage;
  const auto at = [&](const Matrix& frame) {
    return Maximum{frame, cost->value(search.projector().project(frame, storage), 1e-10, nullptr)};
  };
  std::vector<Maximum> tries;
  for (Index i = 0; i < frames; ++i)
    tries.push_back(at(random_frame(dimension, options.k, stream)));
  // The best take random steps of a shrinking length, and the field is halved as they go.
  std::size_t field = 64;
  for (int round = 0; round < 20; ++round, field = std::max<std::size_t>(field / 2, 3)) {
    std::ranges::sort(tries, std::greater(), &Maximum::value);
    tries.resize(field);
    for (Maximum& best : tries) {
      for (int failures = 0, moves = 0; failures < 6 * dimension && moves < 200;
           ++failures, ++moves) {
        const Maximum next = at(orthonormalized(
            best.frame + std::ldexp(0.1, -round) * normal_matrix(dimension, options.k, stream)));
        if (next.value <= best.value) continue;
        best = next;
        failures = 0;
      }
    }
  }
  return search.projector().unit() * std::ranges::max(tries, {}, &Maximum::value).value;
}

int misses_in(int problems, Index frames) {
  int misses = 0;
  for (int i = 0; i < problems; ++i) {
    Stream stream(Key(1, "global search"), i);
    const Index dimension = 2 + below(3, stream);
    const Index k = dimension > 2 && below(2, stream) == 0 ? 2 : 1;
    const double lambda = k == 1 && below(2, stream) == 0 ? 0 : std::pow(0.01, stream.uniform());
    const Index n = 5 + below(16, stream);
    const Index m = 5 + below(16, stream);
    const Matrix x = normal_matrix(n, dimension, stream) / 2;
    const Matrix y = normal_matrix(m, dimension, stream) / 2;
    const Samples samples =
        i % 2 == 0 ? pool(x, y) : pool(x, y, flat_dirichlet(n, stream), flat_dirichlet(m, stream));
    const DistanceOptions options{.name = DistanceName::prw, .k = k, .lambda = lambda};
    const double found = distance(samples, options).value;
    const double reference =
        brute_force(samples, options, lambda == 0 ? 20 * frames : frames, stream);
    EXPECT_LT(found, reference * 1.01) << "brute force is too weak on problem " << i;
    if (found >= reference - 1e-6) continue;
    ++misses;
    std::cout << "problem " << i << " (d " << dimension << ", k " << k << ", lambda " << lambda
              << ") is short by " << reference - found << '\n';
  }
  return misses;
}

TEST(GlobalSearch, ReachesBruteForce) { EXPECT_EQ(misses_in(8, 300), 0); }

// A minute's work: run it with --gtest_also_run_disabled_tests.
TEST(GlobalSearch, DISABLED_ReachesBruteForceOn200Problems) { EXPECT_LE(misses_in(200, 3000), 1); }

}  // namespace
}  // namespace pwinfer
