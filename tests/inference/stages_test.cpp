#include "inference/stages.hpp"

#include <random>

#include "inference/combined/bound.hpp"
#include "inference/multiplicity.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

// The true p-value is uniform, and each stage counts its own binomial draws that reach it.
TEST(Stages, GiveAValidPValueAtEveryLevel) {
  constexpr Index runs = 400'000;
  Stream stream(Key(1, "stages"), 0);
  for (const Index comparisons : {3, 40, 600, 2000}) {
    Eigen::ArrayXd p_values(runs);
    for (double& p_value : p_values) {
      const double truth = stream.uniform();
      const auto test = [&](Draws draws) {
        const Index reached = std::binomial_distribution<Index>(draws.count, truth)(stream);
        return TestResult{.p_value = static_cast<double>(reached + 1) /
                                     static_cast<double>(draws.count + 1)};
      };
      // The bound is as strong as a valid one can be, and sees other chances than the test does.
      p_value = test_in_stages({.comparisons = comparisons, .stages_seed = 1}, 1, test, [&] {
                  return truth < 0.002 ? 0.002 * stream.uniform() : 1;
                }).p_value;
    }
    for (const double level : {0.05 / static_cast<double>(comparisons), 0.002, 0.004, 0.05, 0.3}) {
      const double share = (p_values <= level).cast<double>().mean();
      const double error = std::sqrt(level / runs);
      EXPECT_LE(share, level + 4 * error) << comparisons << " " << level;
      EXPECT_GE(share, 0.6 * level - 4 * error) << comparisons << " " << level;
    }
  }
}

TEST(Stages, TheBoundIsNeverUnderTheEnumeratedTail) {
  for_all(40, [](Stream& stream) {
    std::vector<Vector> lists;
    Vector sums = Vector::Zero(1);
    double total = 0;
    while (sums.size() < 20'000) {
      Vector& list = lists.emplace_back(normal_matrix(2 + below(5, stream) / 4, 1, stream));
      list = list.array().sign() + 0.1 * list.array();
      list.array() -= list.mean();
      total += 0.99 * list.maxCoeff();
      sums = (sums.replicate(1, list.size()).rowwise() + list.transpose()).reshaped().eval();
    }
    EXPECT_GE(chernoff_bound(lists, total), (sums.array() >= total).cast<double>().mean());
  });
  // Twenty signs all agree once in 2^20 times.
  EXPECT_NEAR(std::log2(chernoff_bound(std::vector(20, vec({1, -1})), 20)), -20, 0.3);
}

TEST(Multiplicity, HolmAndTheQValuesOfAWorkedCase) {
  const Vector p_values = vec({0.04, 0.01, 0.03, 0.6, 0.011});
  EXPECT_TRUE(holm(p_values).isApprox(vec({0.09, 0.05, 0.09, 0.6, 0.05})));
  EXPECT_TRUE(q_values(p_values).isApprox(vec({0.05, 0.0275, 0.05, 0.6, 0.0275})));
}

}  // namespace
}  // namespace pwinfer
