#pragma once

#include "data/units.hpp"
#include "resampling/draws.hpp"
#include "resampling/members.hpp"

namespace pwinfer {

/// What a draw moves. A part is a unit's rows in one group, and a draw says how often each part
/// counts in each group. Equal observations that stand alone are copies of one part.
class Parts {
 public:
  /// Independent observations, whose parts are the points.
  explicit Parts(const Samples& counts);
  Parts(std::vector<Row> rows, Index points);

  /// Its parts follow one another: first the units of one group, and then two for each of the rest.
  struct Stratum {
    Index first = 0;
    Index single = 0;
    Index crossing = 0;
    double weight = 0;  ///< of both groups together

    [[nodiscard]] Index size() const { return single + 2 * crossing; }

    /// How many of its units lie in each group alone, given each part's copies there.
    [[nodiscard]] std::array<Index, 2> single_units(const Matrix& labels) const {
      const auto own = labels.middleRows(first, single);
      return {static_cast<Index>(own.col(0).sum()), static_cast<Index>(own.col(1).sum())};
    }
  };

  /// Where one copy of a part goes, and what multiplies its weight.
  struct Fate {
    static constexpr std::uint32_t dropped = -1;

    std::uint32_t part = dropped;
    float factor = 1;
  };

  /// The same rows in other parts. `fates` has an entry for each copy, part after part.
  [[nodiscard]] Parts regrouped(std::span<const Fate> fates, std::vector<Stratum> new_strata,
                                Matrix new_copies) const;

  [[nodiscard]] Index size() const { return copies.rows(); }
  [[nodiscard]] Index points() const { return points_; }
  /// The pairs of a part and a point that it holds. A draw on the points visits each.
  [[nodiscard]] Index members() const { return are_points() ? points_ : members_.size(); }

  /// Scales one group's uses so that, with strata, each stratum has its pooled weight.
  void balance(Eigen::Ref<Vector> uses) const;

  /// From a number for each part to the weights of the points.
  void spread(const Eigen::Ref<const Vector>& uses, Eigen::Ref<Vector> weights) const;

  /// From draws of the parts to the weights of the points.
  [[nodiscard]] Draw on_points(Draw draw) const;

  /// The draw that leaves every part as it was observed.
  [[nodiscard]] Draw unmoved() const;

  /// The two distributions, as observed.
  void observe(Vector& r, Vector& s) const;

  /// Writes each part's factor in r - s for those uses, in units of its noise. A sum over the
  /// points with scores of variance 1 then has about that variance, if the rows are independent.
  void contrast(const Matrix& uses, Eigen::Ref<Vector> out) const;

  /// Whether the parts are the points themselves.
  [[nodiscard]] bool are_points() const { return members_.size() == 0; }

  /// Each part's weight in each of that many cells, given the cell of each point.
  [[nodiscard]] Matrix tally(std::span<const std::uint8_t> cell_of, Index cells) const;

  /// The share of that group that one copy of each part has, as observed.
  [[nodiscard]] Vector shares_in(Index group) const;

  /// As many equal units would tell as much about that group (Kish).
  [[nodiscard]] double effective_units(Index group) const;

  /// Each part's weighted sum of the points' values.
  [[nodiscard]] Vector sums_of(const Vector& values) const;

  std::vector<Stratum> strata;
  Matrix copies;  ///< of each part in each group, as observed

 private:
  Parts() = default;
  void set_clumping();

  Index points_ = 0;
  Members members_;
  Vector totals_;   // of each part's weights
  Vector squares_;  // and of their squares
  // The variance if a unit's rows were all alike, over that if they were independent.
  double clumping_ = 1;
};

}  // namespace pwinfer
