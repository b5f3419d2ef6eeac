#include "inference/combined/bound.hpp"

#include "inference/combined/families.hpp"
#include "resampling/blocks.hpp"

namespace pwinfer {
namespace {

// The bound on one side of a sum whose parts have those scores. In each stack, one part is alone
// in its group, and any other could be.
double bound_for(const Parts& stacks, const Vector& scores) {
  std::vector<Vector> lists;
  double observed = 0;
  const auto add = [&](Index first, Index size) {
    const auto own = scores.segment(first, size).array();
    const double sign = stacks.copies(first, 0) > 0 ? 1 : -1;
    observed += lists.emplace_back(sign * (own - own.mean()))[0];
  };
  for (const Parts::Stratum& stratum : stacks.strata) {
    if (stratum.single > 0) add(stratum.first, stratum.single);
    for (Index k = 0; k < stratum.crossing; ++k) add(stratum.first + 2 * k, 2);
  }
  for (Vector& list : lists) list *= std::copysign(1, observed);
  return chernoff_bound(lists, std::abs(observed));
}

}  // namespace

// Every rate gives a bound. These start from the one that is best for a normal sum.
double chernoff_bound(std::span<const Vector> lists, double total) {
  double variance = 0;
  for (const Vector& list : lists)
    variance += list.squaredNorm() / static_cast<double>(list.size());
  // Under three standard deviations, no bound is small enough to be of use.
  if (total * total <= 9 * variance) return 1;
  double least = 0;
  for (const double factor : {0.5, 1.0, 1.5, 2.5}) {
    const double rate = factor * total / variance;
    double exponent = -rate * total;
    for (const Vector& list : lists) {
      const double top = list.maxCoeff();
      exponent += rate * top + std::log((rate * (list.array() - top)).exp().mean());
    }
    least = std::min(least, exponent);
  }
  return std::exp(least);
}

double bound_on_p_value(const Design& design, std::span<const Mark> marks, std::uint64_t seed) {
  const std::shared_ptr<const Parts> units = design.permutations({}).parts;
  if (!can_be_dealt(*units)) return 1;
  const Parts stacks = blocks_to_relabel(*units, units->copies, seed);
  const Families families(design.counts.points, design.counts.r + design.counts.s, marks);
  RawBuffer storage;
  double least = 1;
  double tails = 0;
  for (const Families::Batch& batch : families.batches) {
    if (batch.family > Family::whitened) continue;
    for (const auto& [cells, scores] : families.lines_of(batch, storage)) {
      const Matrix sums = stacks.tally(cells.of_point, scores.rows()) * scores;
      for (const auto& own : sums.colwise()) least = std::min(least, bound_for(stacks, own));
      tails += 2 * static_cast<double>(sums.cols());
    }
  }
  return std::min(least * tails, 1.0);
}

}  // namespace pwinfer
