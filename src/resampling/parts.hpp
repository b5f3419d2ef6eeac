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
  explicit Parts(std::vector<Row> rows);

  /// Its parts follow one another: first the units of one group, and then two for each of the rest.
  struct Stratum {
    Index first = 0;
    Index single = 0;
    Index crossing = 0;
    double weight = 0;  ///< of both groups together

    [[nodiscard]] Index size() const { return single + 2 * crossing; }
  };

  /// Lets `choose(first, second)` say how often each part counts in each group, and writes the
  /// weights of the points. With strata, both groups give each stratum its pooled weight.
  template <class Choose>
  void draw(Choose choose, Weights r, Weights s) const {
    if (starts_.empty()) return choose(r, s);
    Matrix uses(copies.rows(), 2);
    choose(uses.col(0), uses.col(1));
    spread(uses.col(0), r);
    spread(uses.col(1), s);
  }

  /// The weights of the points as they were observed.
  void observe(Weights r, Weights s) const;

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

  std::vector<Member> members_;  // in the order of their parts
  Order starts_;                 // of each stratum's members, and their end
  Vector totals_;                // of each part's members
};

}  // namespace pwinfer
