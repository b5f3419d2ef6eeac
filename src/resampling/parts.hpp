#pragma once

#include "data/units.hpp"
#include "resampling/draws.hpp"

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
  };

  /// From draws of the parts to the weights of the points. With strata, both groups give each
  /// stratum its pooled weight.
  [[nodiscard]] Draw on_points(Draw draw) const;

  /// The two distributions, as observed.
  void observe(Vector& r, Vector& s) const;

  /// Writes r - s for those uses of the parts, in units of its noise. A sum over the points with
  /// scores of variance 1 then has about that variance, if the rows are independent.
  void contrast(const Matrix& uses, Eigen::Ref<Vector> out) const;

  /// The weight that one copy of each part has in that group, as observed.
  [[nodiscard]] Vector weights_in(Index group) const;

  std::vector<Stratum> strata;
  Matrix copies;  ///< of each part in each group, as observed

 private:
  [[nodiscard]] double scale(const Stratum& stratum, const Eigen::Ref<const Vector>& uses) const;
  void spread(const Eigen::Ref<const Vector>& uses, Eigen::Ref<Vector> weights) const;

  struct Member {
    std::uint32_t point;
    std::uint32_t part;
    double weight;
  };

  [[nodiscard]] std::span<const Member> members_of(std::size_t stratum) const {
    return std::span(members_).subspan(starts_[stratum], starts_[stratum + 1] - starts_[stratum]);
  }

  Index points_ = 0;
  std::vector<Member> members_;  // in the order of their parts
  Order starts_;                 // of each stratum's members, and their end
  Vector totals_;                // of each part's weights
  Vector squares_;               // and of their squares
  double clumping_ =
      1;  // the variance if a unit's rows were all alike, over that if they were independent
};

}  // namespace pwinfer
