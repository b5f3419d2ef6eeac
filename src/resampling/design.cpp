#include "resampling/design.hpp"

#include <utility>

#include "core/require.hpp"
#include "data/thinning.hpp"
#include "resampling/blocks.hpp"
#include "resampling/shuffles.hpp"

namespace pwinfer {
namespace {

using Rows = std::optional<std::vector<Row>>;

Sizes sizes_of(const Samples& counts) {
  require(has_counts(counts),
          "the weights are not whole counts, so the sample sizes are unknown; give --sizes n,m");
  require(std::max(counts.r.sum(), counts.s.sum()) <= static_cast<double>(limits::sample_size),
          "a sample is larger than the limit of {} observations", limits::sample_size);
  return {static_cast<Index>(counts.r.sum()), static_cast<Index>(counts.s.sum())};
}

// Resampling cannot vary a group's only unit in a stratum. Such strata become units themselves, in
// one stratum of their own.
Rows with_thin_strata_whole(const std::vector<Row>& rows, const Parts& parts) {
  if (parts.strata.size() == 1) return {};
  struct Stratum {
    std::array<double, 2> weights{};
    bool is_thin = false;
  };
  std::vector<Stratum> strata(std::ranges::max(rows, {}, &Row::stratum).stratum + 1);
  for (const Row& row : rows) strata[row.stratum].weights[row.group] += row.count * row.weight;
  auto own = parts.strata.begin();
  for (Stratum& stratum : strata) {
    if (stratum.weights[0] == 0) continue;
    stratum.is_thin =
        parts.copies.middleRows(own->first, own->size()).colwise().sum().minCoeff() == 1;
    ++own;
  }
  if (std::ranges::none_of(strata, &Stratum::is_thin)) return {};
  const auto first_unit = static_cast<std::uint32_t>(unit_counts(rows).size());
  std::vector<Row> whole = rows;
  for (Row& row : whole) {
    const auto& [weights, is_thin] = strata[row.stratum];
    if (!is_thin) continue;
    row.weight *= (weights[0] + weights[1]) / (2 * weights[row.group]);
    row.unit = first_unit + std::exchange(row.stratum, strata.size());
  }
  return whole;
}

// `blocks()` makes them, where they are needed and the parts are not few already.
template <class Blocks>
Moves moves_of(Moves (*kind)(std::shared_ptr<const Parts>, Draws),
               std::shared_ptr<const Parts> parts, Draws draws, Index blocks_from, Blocks blocks) {
  const bool are_blocks = parts->members() > blocks_from && can_be_dealt(*parts);
  Index crossing = 0;
  for (const Parts::Stratum& stratum : parts->strata) crossing += stratum.crossing;
  const bool are_matched = 4 * crossing > parts->size();
  if (are_blocks && parts->size() > few_parts) parts = std::make_shared<const Parts>(blocks());
  Moves moves = kind(std::move(parts), draws);
  moves.are_blocks = are_blocks;
  moves.are_matched = are_matched;
  return moves;
}

}  // namespace

Design::Design(Samples samples, std::vector<Row> rows)
    : counts(std::move(samples)), rows_(std::move(rows)) {
  validate(counts);
  sizes = sizes_of(counts);
  const auto parts = is_plain() ? std::make_shared<const Parts>(counts)
                                : std::make_shared<const Parts>(rows_, counts.r.size());
  const auto parts_of = [&](Rows other) {
    return other ? std::make_shared<const Parts>(std::move(*other), counts.r.size()) : parts;
  };
  permuted_ = parts_of(thinned(rows_));
  resampled_ = parts_of(with_thin_strata_whole(rows_, *parts));
  parts->observe(r, s);
}

Design Design::moved_to(Matrix points, const Order& places) const {
  const Vector none = Vector::Zero(points.rows());
  Samples moved{std::move(points), none, none};
  for (Index i = 0; i < counts.r.size(); ++i) {
    moved.r[places[i]] += counts.r[i];
    moved.s[places[i]] += counts.s[i];
  }
  std::vector<Row> rows = rows_;
  for (Row& row : rows) row.point = places[row.point];
  return Design(std::move(moved), std::move(rows));
}

Moves Design::permutations(Draws draws, Index blocks_from) const {
  return moves_of(Moves::relabellings, permuted_, draws, blocks_from,
                  [&] { return blocks_to_relabel(*permuted_, permuted_->copies, draws.seed); });
}

Moves Design::noise(Draws draws, Index blocks_from) const {
  return moves_of(Moves::relabellings, permuted_, draws, blocks_from, [&] {
    Matrix labels(permuted_->size(), 2);
    random_relabellings(*permuted_, draws.seed)(0, labels.col(0), labels.col(1));
    return blocks_to_relabel(*permuted_, labels, draws.seed);
  });
}

Moves Design::resamples(Draws draws, Index blocks_from) const {
  return moves_of(Moves::resamples, resampled_, draws, blocks_from,
                  [&] { return blocks_to_resample(*resampled_, draws.seed); });
}

bool is_mostly_singletons(const Samples& samples) {
  const Eigen::ArrayXd pooled = samples.r + samples.s;
  return 2 * (pooled == 1).count() > (pooled > 0).count();
}

}  // namespace pwinfer
