#include "resampling/design.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <utility>

#include "core/require.hpp"
#include "data/thinning.hpp"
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

  units = {static_cast<double>(sizes.n), static_cast<double>(sizes.m)};
  if (is_plain()) return;
  for (const int group : {0, 1}) {
    const auto copies = resampled_->copies.col(group);
    const Vector weights = resampled_->weights_in(group);
    const Vector shares = weights / weights.dot(copies);
    // Kish's effective number. Each stratum's mean then takes a degree of freedom.
    units[group] = 1 / shares.cwiseAbs2().dot(copies);
    const double free_share = 1 - static_cast<double>(resampled_->strata.size()) / copies.sum();
    degrees_of_freedom_[group] =
        std::max(std::min(units[group] - 1, units[group] * free_share), 1.0);
  }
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

Permutations Design::permutations(Draws draws) const {
  Permutations result{*permuted_};
  const Index all = count_relabellings(*permuted_, limits::replications + 1);
  result.are_all = all <= draws.count;
  result.count = result.are_all ? all - 1 : draws.count;
  result.of_parts =
      result.are_all ? other_relabellings(*permuted_) : random_relabellings(*permuted_, draws.seed);
  // Exchanging the groups outright gives the same distance again.
  const bool has_mirror = result.are_all && can_exchange_groups(*permuted_);
  result.smallest_p_value = (has_mirror ? 2 : 1) / static_cast<double>(result.count + 1);
  return result;
}

DrawSource Design::resamples(std::uint64_t seed) const {
  return source_of(sizes, resampled_->on_points(bootstrap(*resampled_, seed)));
}

double Design::widening(double level) const {
  double widest = 1;
  for (const int group : {0, 1}) {
    const double freedom = degrees_of_freedom_[group];
    if (freedom == 0) continue;
    const double t = quantile(boost::math::students_t(freedom), (1 + level) / 2);
    const double z = quantile(boost::math::normal(), (1 + level) / 2);
    widest = std::max(widest, t / z * std::sqrt(units[group] / freedom));
  }
  return widest;
}

bool is_mostly_singletons(const Samples& samples) {
  const Eigen::ArrayXd pooled = samples.r + samples.s;
  return 2 * (pooled == 1).count() > (pooled > 0).count();
}

}  // namespace pwinfer
