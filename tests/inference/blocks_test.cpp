#include "resampling/blocks.hpp"

#include "core/product.hpp"
#include "inference/cell_distance.hpp"
#include "resampling/design.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

// Each point is one row. Strata have pairs, clusters of two rows and single rows, in any numbers.
std::vector<Row> random_rows(Stream& stream) {
  std::vector<Row> rows;
  std::uint32_t unit = 0;
  const auto add = [&](std::uint32_t group, std::uint32_t stratum) {
    rows.push_back({static_cast<std::uint32_t>(rows.size()), group, stratum, unit});
  };
  const Index strata = 1 + below(40, stream);
  for (std::uint32_t stratum = 0; stratum < strata; ++stratum) {
    for (Index i = below(2, stream) * below(300, stream); i > 0; --i, ++unit) {
      add(0, stratum);
      add(1, stratum);
    }
    for (const std::uint32_t group : {0, 1}) {
      for (Index i = 1 + below(1 + below(600, stream), stream); i > 0; --i, ++unit) {
        for (Index k = 1 + below(2, stream); k > 0; --k) add(group, stratum);
      }
    }
  }
  return rows;
}

TEST(Blocks, EveryRelabellingIsOneOfTheDesigns) {
  for_all(25, [](Stream& stream) {
    const std::vector<Row> rows = random_rows(stream);
    const Parts parts(rows, std::ssize(rows));
    const auto blocks = std::make_shared<const Parts>(blocks_to_relabel(parts, parts.copies, 1));
    EXPECT_LE(blocks->size(), 2500);
    Vector r(rows.size());
    Vector s(rows.size());
    Vector kept;
    blocks->observe(kept, s);
    for (const Row& row : rows) ASSERT_EQ((row.group == 0 ? s : kept)[row.point], 0);
    kept += s;
    Moves::relabellings(blocks, {}).on_points({})(below(999, stream), 1).draw(0, r, s);

    const UnitCounts counts = unit_counts(rows);
    std::map<std::uint32_t, bool> has_moved;
    std::map<std::uint32_t, int> gains;  // of the first group's own units, in each stratum
    for (const Row& row : rows) {
      const Index i = row.point;
      ASSERT_EQ((r[i] > 0) + (s[i] > 0), kept[i] > 0);
      const bool moves = (row.group == 0 ? s[i] : r[i]) > 0;
      const auto [place, is_new] = has_moved.emplace(row.unit, moves);
      ASSERT_EQ(place->second, moves);
      if (is_new && moves && counts[row.unit][1 - row.group] == 0)
        gains[row.stratum] += row.group == 0 ? -1 : 1;
    }
    for (const auto& [stratum, gain] : gains) EXPECT_EQ(gain, 0) << stratum;
    EXPECT_GT((kept.array() > 0).count(), std::ssize(rows) * 2 / 3);
  });
}

TEST(Blocks, ThoseToResampleHoldTheSamples) {
  for_all(25, [](Stream& stream) {
    const std::vector<Row> rows = random_rows(stream);
    const Parts parts(rows, std::ssize(rows));
    std::array<Vector, 4> sides;
    parts.observe(sides[0], sides[1]);
    blocks_to_resample(parts, 1).observe(sides[2], sides[3]);
    EXPECT_TRUE(sides[2].isApprox(sides[0], 1e-6));
    EXPECT_TRUE(sides[3].isApprox(sides[1], 1e-6));
  });
}

// The largest relative difference between some resamples' distances from cells and from rows.
double error_of_cells(const Samples& samples, const DistanceOptions& options) {
  const Design design(samples);
  const Moves moves =
      Moves::resamples(std::make_shared<const Parts>(blocks_to_resample(Parts(samples), 1)), {});
  const CellDistance cells(samples.points, samples.r + samples.s, options, std::array{&moves});
  const Vector exact = prepare_distance(samples.points, options)
                           ->resampled_values(moves.on_points(design.sizes)(0, 70));
  return (cells.values(*moves.parts, moves.draw, 0, 70).cwiseQuotient(exact).array() - 1)
      .abs()
      .maxCoeff();
}

TEST(Cells, AreExactOnAScale) {
  for_all(10, [](Stream& stream) {
    const Samples samples{Vector::LinSpaced(12, -3, 8), random_counts(12, 500, stream),
                          random_counts(12, 800, stream)};
    const double p = 1 + 0.7 * static_cast<double>(below(4, stream));
    on_every_target([&] { EXPECT_LT(error_of_cells(samples, {.p = p}), 1e-4); });
  });
}

TEST(Cells, AreExactForRelabellingsOfEqualAndUnequalGroups) {
  Stream stream(Key(1, "relabelled"), 0);
  for (const Index size : {600, 1500}) {
    const Samples samples{Vector::LinSpaced(12, 0, 11), random_counts(12, 600, stream),
                          random_counts(12, size, stream)};
    const Parts rows(samples);
    const Moves moves = Moves::relabellings(
        std::make_shared<const Parts>(blocks_to_relabel(rows, rows.copies, 1)), {});
    const CellDistance cells(samples.points, samples.r + samples.s, {}, std::array{&moves});
    const Vector exact =
        prepare_distance(samples.points, {})->resampled_values(moves.on_points({600, size})(0, 70));
    EXPECT_TRUE(cells.values(*moves.parts, moves.draw, 0, 70).isApprox(exact, 1e-4)) << size;
  }
}

TEST(Cells, FollowTheRowsOfCloudsTailsAndGaps) {
  Stream stream(Key(1, "cells"), 0);
  const Matrix x = normal_matrix(6000, 3, stream);
  const Matrix y = normal_matrix(9000, 3, stream).array() + 0.3;
  const auto parted = [](const Matrix& z) -> Matrix {
    return (z.array() > 0.5).select(z.array() + 30, z).col(0);
  };
  for (const double p : {1.0, 2.0}) {
    EXPECT_LT(error_of_cells(pool(x, y), {.p = p, .n_projections = 12}), 0.01);
    EXPECT_LT(error_of_cells(pool(x.col(0).array().exp(), y.col(0).array().exp()), {.p = p}), 0.05);
    EXPECT_LT(error_of_cells(pool(parted(x), parted(y)), {.p = p}), 0.01);
  }
}

TEST(Product, EqualsEigens) {
  for_all(30, [](Stream& stream) {
    const Eigen::MatrixXf a =
        normal_matrix(product_rows * (1 + below(3, stream)), 1 + below(40, stream), stream)
            .cast<float>();
    const Eigen::MatrixXf b = normal_matrix(a.cols(), 1 + below(20, stream), stream).cast<float>();
    on_every_target([&] {
      Eigen::MatrixXf out(a.rows(), b.cols());
      multiply(a, b, out);
      EXPECT_TRUE(out.isApprox(a * b, 1e-5));
    });
  });
}

}  // namespace
}  // namespace pwinfer
