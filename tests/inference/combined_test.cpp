#include "inference/combined/sums.hpp"
#include "inference/multiplicity.hpp"
#include "support/fixtures.hpp"

namespace pwinfer {
namespace {

// Whole numbers up to 126 that sum to zero, which bytes hold exactly.
Matrix whole_contrasts(Index pairs, Index draws, Stream& stream) {
  Matrix half(pairs, draws);
  for (double& entry : half.reshaped()) entry = static_cast<double>(below(127, stream));
  half.row(0).setConstant(126);
  return (Matrix(2 * pairs, draws) << half, -half).finished();
}

void expect_sums_are_a_matrix_product() {
  for (const Index pairs : {1, 9, 700, 9000}) {
    for (const double count : {1.0, 1000.0}) {
      Stream stream(Key(1, "sums"), pairs);
      const Matrix draws = whole_contrasts(pairs, 131, stream);
      const Vector counts = Vector::Constant(2 * pairs, count);
      const Moves rows{std::make_shared<const Parts>(Samples{{}, counts, counts})};
      const Contrasts contrasts(rows, counts, draws.cols(), [&] {
        return [&](Index lane, Eigen::Ref<Vector> out) { out = draws.col(lane); };
      });
      const Cells cells = Cutter(counts).cut(normal_matrix(2 * pairs, 1, stream).col(0));
      const Matrix scores = shape_scores(cells, 4);
      Lanes sums;
      contrasts.sum(std::array{ScoredCells{cells, scores}}, sums);
      Matrix of_points(2 * pairs, 4);
      for (Index i = 0; i < 2 * pairs; ++i) of_points.row(i) = scores.row(cells.of_point[i]);
      const Matrix expected = draws.transpose() * of_points;
      EXPECT_LE((sums.topRows(131).cast<double>().matrix() - expected).norm(),
                1e-5 * expected.norm())
          << pairs;
    }
  }
}

TEST(Combined, SumsAreAMatrixProduct) { on_every_target(expect_sums_are_a_matrix_product); }

TEST(Combined, CellsKeepTheOrderAndTheTies) {
  for (const Index levels : {1, 2, 3, 10, 5000}) {
    Stream stream(Key(2, "cells"), levels);
    Vector values(1500);
    Vector counts(1500);
    for (double& value : values) value = static_cast<double>(below(levels, stream));
    for (double& count : counts) count = static_cast<double>(1 + below(5, stream));
    values = sorted(values);
    const Cells cells = Cutter(counts).cut(values);
    EXPECT_TRUE(std::ranges::is_sorted(cells.of_point));
    for (Index i = 1; i < values.size(); ++i)
      EXPECT_TRUE(values[i] != values[i - 1] || cells.of_point[i] == cells.of_point[i - 1]);
    const Matrix scores = shape_scores(cells, 4);
    Vector lengths = Vector::Zero(4);
    lengths.head(std::min<Index>(levels - 1, 4)).setOnes();
    EXPECT_LT(
        (scores.transpose() * cells.shares.asDiagonal() * scores - Matrix(lengths.asDiagonal()))
            .norm(),
        1e-9)
        << levels;
  }
}

TEST(StepDown, MatchesACountByHand) {
  StepDown step_down(Eigen::Array3f(2, 9, 5), 0);
  step_down.add(Eigen::ArrayXXf{{1, 9, 1}, {6, 0, 0}});
  step_down.add(Eigen::ArrayXXf{{0, 7, 3}, {0, 0, 5}});
  EXPECT_EQ(step_down.order, (std::vector<Index>{1, 2, 0}));
  // One draw reaches 9 anywhere, two reach 5 outside the second test, and one reaches 2 in the
  // first.
  const Matrix expected{{2, 1 + 1.0}, {3, 1 + 5.0 / 3}, {3, 1 + 5.0 / 3}};
  EXPECT_LT((step_down.adjusted(4) - expected / 5).norm(), 1e-15);
}

}  // namespace
}  // namespace pwinfer
