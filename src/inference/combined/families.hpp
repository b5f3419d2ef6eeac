// The lines of the combined test. They come from the pooled rows without their labels, so that
// permuting the labels is exact.
#pragma once

#include <optional>

#include "inference/combined/sums.hpp"
#include "projection/projector.hpp"
#include "pwinfer/data.hpp"

namespace pwinfer {

enum class Family {
  columns,         ///< scores: location, spread, skew and tails
  total,           ///< the sum of a row's normal scores (O'Brien 1984); location
  radius,          ///< the length of a row's normal scores; location and spread
  whitened,        ///< uncorrelated combinations of the columns; location
  products,        ///< of two columns' normal scores; location
  crosses,         ///< the difference of their sizes; spread
  neighbourhoods,  ///< the distance from one row; three rings and a ball, ever smaller
};

class Families {
 public:
  /// `counts` has the observations at each of the points.
  Families(const Matrix& points, const Vector& counts, std::span<const Mark> marks);

  /// A few lines of one family, which are made and summed together.
  struct Batch {
    Family family;
    Index first;
    Index count;
  };

  /// `storage` is room for their values, which a caller keeps to save allocations.
  [[nodiscard]] std::vector<ScoredCells> lines_of(const Batch& batch, RawBuffer& storage) const;

  [[nodiscard]] Index points() const { return squared_lengths_.size(); }
  [[nodiscard]] Index columns() const { return std::ssize(columns_); }

  /// The share of their weight that a family's members deserve on these data.
  [[nodiscard]] double worth(Family family) const;

  /// Directions, in pooled standard deviations: the whitened lines with those weights, and the
  /// diagonal of a pair's columns.
  [[nodiscard]] Vector whitened_direction(const Vector& weights) const;
  [[nodiscard]] Vector diagonal(Index pair, bool is_rising) const;

  std::vector<Batch> batches;
  Vector shares;  ///< of a measurement's weight, for each column

 private:
  void relate_columns(const Matrix& standardized);
  void write_scores(Family family, Index line, Eigen::Ref<Vector> values) const;
  [[nodiscard]] ScoredCells neighbourhood(const Eigen::Ref<const Vector>& distances) const;

  Cutter cutter_;
  double observations_;
  Index dimension_ = 0;  // the columns that vary
  std::vector<Cells> columns_;
  std::vector<Vector> normal_scores_;
  std::optional<Projector> standardized_;
  Vector squared_lengths_;  // in the projector's unit
  Order centres_;
  Matrix whitening_;
  std::vector<std::array<Index, 2>> pairs_;
};

}  // namespace pwinfer
