#pragma once

#include "pwinfer/laws.hpp"
#include "resampling/parts.hpp"

namespace pwinfer {

/// The samples under other labels that are as likely, if the groups do not differ.
struct Permutations {
  const Parts& parts;  ///< as the test needs them
  Draw of_parts;
  Index count = 0;
  bool are_all = false;  ///< whether they are all the other relabellings
  double smallest_p_value = 1;
};

/// Says which rows move together, and how. Tests and intervals ask it for draws, and know nothing
/// else of the rows. It must outlive its draws.
class Design {
 public:
  /// `samples` has the distinct points and whole counts. Without `rows`, they are independent.
  explicit Design(Samples samples, std::vector<Row> rows = {});

  /// The same rows on another space, where each of this one's points has its place.
  [[nodiscard]] Design moved_to(Matrix points, const Order& places) const;

  /// Whether the observations are independent and equally weighted.
  [[nodiscard]] bool is_plain() const { return rows_.empty(); }

  /// Random ones, or all if there are no more than were asked for.
  [[nodiscard]] Permutations permutations(Draws draws) const;
  /// Samples that differ from these as these do from the truth.
  [[nodiscard]] DrawSource resamples(std::uint64_t seed) const;
  /// How much wider than the resamples' an interval must be, because its units are few.
  [[nodiscard]] double widening(double level) const;

  Samples counts;  ///< the distinct points, with each group's number of observations there
  Sizes sizes;     ///< their totals
  Vector r;        ///< the two distributions, with survey weights and the strata's pooled shares
  Vector s;
  std::array<double, 2> units{};  ///< as many equal ones would tell as much about each group

 private:
  std::vector<Row> rows_;
  std::shared_ptr<const Parts> permuted_;
  std::shared_ptr<const Parts> resampled_;
  std::array<double, 2> degrees_of_freedom_{};  // 0 for the paper's independent observations
};

/// Whether more than half of the observed points were seen only once.
bool is_mostly_singletons(const Samples& samples);

}  // namespace pwinfer
