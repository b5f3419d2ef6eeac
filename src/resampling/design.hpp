#pragma once

#include "resampling/moves.hpp"

namespace pwinfer {

/// Says which rows move together, and how. Tests and intervals ask it for draws, and know nothing
/// else of the rows.
class Design {
 public:
  /// `samples` has the distinct points and whole counts. Without `rows`, they are independent.
  explicit Design(Samples samples, std::vector<Row> rows = {});

  /// The same rows on another space, where each of this one's points has its place.
  [[nodiscard]] Design moved_to(Matrix points, const Order& places) const;

  /// Whether the observations are independent and equally weighted.
  [[nodiscard]] bool is_plain() const { return rows_.empty(); }

  /// These move blocks if there are more rows than that, and blocks would save time.
  static constexpr Index never = std::numeric_limits<Index>::max();
  [[nodiscard]] Moves permutations(Draws draws, Index blocks_from = never) const;
  [[nodiscard]] Moves resamples(Draws draws, Index blocks_from = never) const;

  /// Permutations for their distribution, not for a p-value. Blocks would keep much of a real
  /// difference, so the rows are relabelled once before they are dealt.
  [[nodiscard]] Moves noise(Draws draws, Index blocks_from) const;

  Samples counts;  ///< the distinct points, with each group's number of observations there
  Sizes sizes;     ///< their totals
  Vector r;        ///< the two distributions, with survey weights and the strata's pooled shares
  Vector s;

 private:
  std::vector<Row> rows_;
  std::shared_ptr<const Parts> permuted_;
  std::shared_ptr<const Parts> resampled_;
};

/// Whether more than half of the observed points were seen only once.
bool is_mostly_singletons(const Samples& samples);

}  // namespace pwinfer
