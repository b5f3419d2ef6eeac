#include "parallel/dispenser.hpp"

#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

// The second family is a hundred times slower than its stated cost says, and comes last.
TEST(Dispenser, ForeseesTheTimeOfUnlikeTasks) {
  Job job;
  std::vector<Claim> missing;
  for (Index i = 0; i < 6; ++i) {
    job.push_back({.blocks = {1000, 10}, .family = i < 3 ? 1U : 2U, .cost = 1.0 + i});
    missing.push_back({i, 0, 100});
  }
  const auto seconds_of = [&](const Claim& claim) {
    return job[claim.task].cost * (claim.task < 3 ? 1 : 100) * claim.count;
  };
  const double total = 100 * (1 + 2 + 3 + 400 + 500 + 600);

  Dispenser dispenser(job, missing, 1);
  double spent = 0;
  for (Claim claim = dispenser.take(-1, 1, 1); claim.count > 0;
       claim = dispenser.take(claim.task, 7, 1)) {
    EXPECT_TRUE(dispenser.is_busy());
    dispenser.finish(claim.task, claim.count, 0, seconds_of(claim));
    spent += seconds_of(claim);
    EXPECT_NEAR(dispenser.fraction(), spent / total, 1e-4);
  }
  EXPECT_EQ(spent, total);
  EXPECT_FALSE(dispenser.is_busy());
}

}  // namespace
}  // namespace pwinfer
