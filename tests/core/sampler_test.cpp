#include "core/sampler.hpp"

#include <Random123/philox.h>

#include <map>

#include "core/loops.hpp"
#include "core/sort.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

Batch draws(const Sampler& sampler, Index cells, Index count) {
  Batch counts(cells, count);
  for (Index b = 0; b < count; ++b) {
    Stream stream(Key(1, "test"), b);
    Stream spare(Key(1, "spare"), b);
    sampler.draw(stream, spare, counts.col(b));
  }
  return counts;
}

double log_choose(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

// Pearson's statistic over whole outcomes, in standard deviations from its mean.
template <class LogProbability>
double misfit(const Batch& counts, LogProbability log_probability) {
  std::map<std::vector<double>, double> seen;
  for (const auto column : counts.colwise()) seen[{column.begin(), column.end()}] += 1;
  double statistic = 0;
  double classes = 0;
  auto rare_seen = static_cast<double>(counts.cols());
  double rare_expected = rare_seen;
  for (const auto& [outcome, times] : seen) {
    const double expected = static_cast<double>(counts.cols()) * std::exp(log_probability(outcome));
    if (expected < 10) continue;
    statistic += std::pow(times - expected, 2) / expected;
    classes += 1;
    rare_seen -= times;
    rare_expected -= expected;
  }
  statistic += std::pow(rare_seen - rare_expected, 2) / std::max(rare_expected, 1.0);
  return (statistic - classes) / std::sqrt(2 * classes);
}

TEST(Sampler, HasTheMultinomialLaw) {
  const Vector r = vec({0.5, 0, 0.45, 0.05});
  for (const Index n : {1, 4, 12, 60}) {
    const Batch counts = draws(Sampler::with_replacement(r, n), 4, 50'000);
    EXPECT_TRUE(counts.row(1).isZero(0));
    const auto log_probability = [&](const std::vector<double>& x) {
      double sum = std::lgamma(static_cast<double>(n) + 1);
      for (const int i : {0, 2, 3}) sum += x[i] * std::log(r[i]) - std::lgamma(x[i] + 1);
      return sum;
    };
    EXPECT_LT(misfit(counts, log_probability), 4) << n;
  }
}

TEST(Sampler, HasTheHypergeometricLaw) {
  const Vector pool = vec({30, 1, 0, 12, 7});
  for (const Index n : {1, 2, 9, 25}) {
    const auto log_probability = [&](const std::vector<double>& x) {
      double sum = -log_choose(pool.sum(), static_cast<double>(n));
      for (int i = 0; i < 5; ++i) sum += log_choose(pool[i], x[i]);
      return sum;
    };
    EXPECT_LT(misfit(draws(Sampler::without_replacement(pool, n), 5, 50'000), log_probability), 4)
        << n;
  }
}

TEST(Sampler, HasTheRightMomentsForHugeSamples) {
  const Vector r = vec({0.6, 0.3, 0.1});
  constexpr double runs = 5000;
  for (const double n : {1e6, 1e9, 4e11}) {
    for (const bool replace : {true, false}) {
      const auto size = static_cast<Index>(n);
      const Batch counts =
          draws(replace ? Sampler::with_replacement(r, size)
                        : Sampler::without_replacement((2 * n * r).array().round(), size),
                3, static_cast<Index>(runs));
      EXPECT_TRUE((counts.colwise().sum().array() == n).all());
      for (Index i = 0; i < 3; ++i) {
        const double variance = n * r[i] * (1 - r[i]) * (replace ? 1 : 0.5);
        const Vector z = (counts.row(i).array() - n * r[i]) / std::sqrt(variance);
        EXPECT_NEAR(z.mean(), 0, 4 / std::sqrt(runs));
        EXPECT_NEAR(z.squaredNorm() / runs, 1, 4 * std::sqrt(2 / runs));
      }
    }
  }
}

TEST(Sampler, NeverTakesMoreThanThereIs) {
  for_all(200, [](Stream& stream) {
    const Vector pool = random_counts(1 + below(40, stream), 2 + below(200, stream), stream);
    const Index size = 1 + below(static_cast<Index>(pool.sum()) / 2, stream);
    const Batch counts = draws(Sampler::without_replacement(pool, size), pool.size(), 20);
    EXPECT_TRUE((counts.colwise().sum().array() == static_cast<double>(size)).all());
    EXPECT_GE(counts.minCoeff(), 0);
    EXPECT_LE((counts.colwise() - pool).maxCoeff(), 0);
  });
}

TEST(Stream, IsPhiloxOnEveryInstructionSet) {
  const Key key(7, "bits");
  const philox4x32_key_t words{
      {static_cast<std::uint32_t>(key.bits()), static_cast<std::uint32_t>(key.bits() >> 32U)}};
  on_every_target([&] {
    Stream stream(key, 5);
    for (std::uint32_t i = 0; i < Stream::buffer_size / 4; ++i) {
      EXPECT_EQ(stream(), philox4x32_R(10, {{0, i, 5, 0}}, words).v[0]);
    }
  });
}

TEST(Sort, OrdersValuesThatDifferInTheirLastBits) {
  for_all(100, [](Stream& stream) {
    Matrix values(1 + below(500, stream), 1);
    for (double& value : values.reshaped()) {
      value = static_cast<double>(below(5, stream) - 2) *
              (1 + 0x1p-52 * static_cast<double>(below(900, stream)));
    }
    Vector result(values.rows());
    const Order order = sort_order(column_of(std::as_const(values), 0), span_of(result));
    Vector expected = values;
    std::sort(expected.begin(), expected.end());
    EXPECT_EQ(result, expected);
    EXPECT_EQ(Vector(values(order, 0)), expected);
    EXPECT_EQ(std::ssize(std::set(order.begin(), order.end())), values.rows());
  });
}

TEST(Loops, NameTheReplicationThatFailed) {
  const auto fail_in_second_block = [](Index first, Index count) -> Matrix {
    if (first == 0) return Matrix::Zero(count, 1);
    SolverError error("no luck");
    error.column = 3;
    throw SolverError(error);
  };
  EXPECT_THAT(
      [&] {
        compute_block(Blocks{20, 10}, 1, fail_in_second_block);
      },
      testing::ThrowsMessage<SolverError>(testing::StrEq("replication 13: no luck")));
}

TEST(Loops, RethrowTheFirstError) {
  set_threads(2);
  const auto fail_late = [] {
    parallel_for(100, [](Index i) {
      if (i >= 40) throw InputError(std::to_string(i));
    });
  };
  EXPECT_THAT(fail_late, refuses("40"));
}

}  // namespace
}  // namespace pwinfer
