#include "inference/combined/test.hpp"

#include <atomic>
#include <thread>

#include "core/require.hpp"
#include "inference/combined/families.hpp"
#include "inference/combined/fusion.hpp"
#include "inference/multiplicity.hpp"
#include "inference/quantiles.hpp"

namespace pwinfer {
namespace {

// Each takes the squared sums of some scores of some lines, as bits.
struct Member {
  Evidence evidence;
  double weight;
  bool is_peak;  // whether it adds their likelihood ratios, which the largest rule, or the squares
  Family family;
  unsigned scores;
  unsigned cross_scores = 0;
};

// The weights are the odds of each kind of difference. A plain shift is by far the commonest.
constexpr std::array<Member, 13> members{{
    {Evidence::shifts, 4.5, false, Family::columns, 0b0001},
    {Evidence::shifts, 0.4, false, Family::total, 0b1},
    {Evidence::one_column, 1, true, Family::columns, 0b0011},
    {Evidence::shapes, 0.5, false, Family::columns, 0b1110},
    {Evidence::overall_spread, 1.5, false, Family::radius, 0b11},
    {Evidence::direction, 1, false, Family::whitened, 0b1},
    {Evidence::correlations, 0.7, false, Family::products, 0b1},
    {Evidence::one_pair, 0.3, true, Family::products, 0b1, 0b10},
    {Evidence::local_structure, 1, false, Family::neighbourhoods, 0b0001},
    {Evidence::local_structure, 1, false, Family::neighbourhoods, 0b0010},
    {Evidence::local_structure, 1, false, Family::neighbourhoods, 0b0100},
    {Evidence::local_structure, 1, false, Family::neighbourhoods, 0b1000},
    {Evidence::local_structure, 1, true, Family::neighbourhoods, 0b0111},
}};
constexpr double named_distance_weight = 4;

// A column's statistic is its largest square, less these: twice the log odds against that score.
constexpr std::array<float, 4> column_handicaps{0, 1.5, 4, 4};

// Under a design, each sum's variance comes from so many separate draws, to within 9%.
constexpr Index pilot_draws = 255;
constexpr float least_variance = 1e-6;

// Sums are floats. Statistics this close are tied.
constexpr float accuracy = 1e-4;

// The draws that are held at once, unless one tile is larger.
constexpr double slab_bytes = 256e6;
constexpr Index most_slab_draws = 16 * Contrasts::tile;

// The batches' terms are added in this many fixed runs, whatever the threads.
constexpr Index runs = 32;

// Every line's sums for some of the draws. Lane 0 has the observed labels, then come the pilot's.
class Slab {
 public:
  Slab(const Families& families, const Contrasts& contrasts, Index pilots,
       const std::function<void(double)>& progress)
      : columns(contrasts.lanes(), families.columns()),
        observed(families.batches.size()),
        pilots_(pilots) {
    const Index batches = std::ssize(families.batches);
    std::vector<Lanes> parts(std::min(runs, batches));
    std::atomic<Index> done = 0;
    const auto take = [&, caller = std::this_thread::get_id()](Index run, RawBuffer& storage) {
      parts[run].setZero(contrasts.lanes(), members.size());
      Lanes sums;
      for (Index b = run; b < batches; b += runs) {
        contrasts.sum(families.lines_of(families.batches[b], storage), sums);
        observed[b] = square_in_own_units(families.batches[b], sums);
        add(families, families.batches[b], sums, parts[run]);
        const double fraction = static_cast<double>(++done) / static_cast<double>(batches);
        if (std::this_thread::get_id() == caller) progress(fraction);
      }
    };
    if (families.points() > Projector::many_points) {
      // The threads share each batch, because one for each would take too much memory.
      RawBuffer storage;
      for (Index run = 0; run < std::ssize(parts); ++run) take(run, storage);
    } else {
      parallel_for(std::ssize(parts), [&](Index run) {
        thread_local RawBuffer storage;
        take(run, storage);
      });
    }
    statistics = std::move(parts[0]);
    for (std::size_t run = 1; run < parts.size(); ++run) statistics += parts[run];
  }

  Lanes statistics;                      // a column for each member
  Lanes columns;                         // the columns' own statistics
  std::vector<Eigen::ArrayXf> observed;  // each batch's sums

 private:
  // Returns the observed sums. A line's own variance is small where it happens to miss the heavy
  // units, and then overstates its sum. So only a column's location and spread get their own.
  Eigen::ArrayXf square_in_own_units(const Families::Batch& batch, Lanes& sums) const {
    Eigen::ArrayXf first = sums.row(0);
    sums = sums.square();
    if (pilots_ == 0) return first;
    Eigen::ArrayXf variances = sums.middleRows(1, pilots_).colwise().mean() + least_variance;
    auto by_score = variances.reshaped(sums.cols() / batch.count, batch.count);
    for (Index k = batch.family == Family::columns ? 2 : 0; k < by_score.rows(); ++k)
      by_score.row(k) = by_score.row(k).max(by_score.row(k).mean()).eval();
    sums.rowwise() *= variances.inverse().transpose();
    return first / variances.sqrt();
  }

  void add(const Families& families, const Families::Batch& batch, const Lanes& squares,
           Lanes& totals) {
    const Index scores = squares.cols() / batch.count;
    for (std::size_t m = 0; m < members.size(); ++m) {
      const Member& member = members[m];
      const unsigned taken = batch.family == member.family     ? member.scores
                             : batch.family == Family::crosses ? member.cross_scores
                                                               : 0;
      auto total = totals.col(static_cast<Index>(m));
      for (Index k = 0; k < squares.cols(); ++k) {
        if ((taken >> (k % scores) & 1U) == 0) continue;
        const auto share = static_cast<float>(
            batch.family == Family::columns ? families.shares[batch.first + k / scores] : 1);
        member.is_peak ? add_likelihoods(squares.col(k), total.data())
                       : void(total += share * squares.col(k));
      }
    }
    for (Index l = 0; batch.family == Family::columns && l < batch.count; ++l) {
      auto own = columns.col(batch.first + l);
      own = squares.col(l * scores);
      for (Index k = 1; k < scores; ++k)
        own = own.max(squares.col(l * scores + k) - column_handicaps[k]);
    }
  }

  Index pilots_;
};

// The observed sums of one family, with a row for each score.
Eigen::ArrayXXf observed_in(Family family, const Families& families,
                            const std::vector<Eigen::ArrayXf>& observed) {
  std::vector<float> sums;
  Index scores = 1;
  for (std::size_t b = 0; b < observed.size(); ++b) {
    if (families.batches[b].family != family) continue;
    scores = observed[b].size() / families.batches[b].count;
    sums.insert(sums.end(), observed[b].begin(), observed[b].end());
  }
  return Eigen::Map<Eigen::ArrayXXf>(sums.data(), scores, std::ssize(sums) / scores);
}

// Sums are of r - s, and a direction points towards the second group.
Vector direction_of(Evidence evidence, const Families& families,
                    const std::vector<Eigen::ArrayXf>& observed) {
  if (evidence == Evidence::direction)
    return families.whitened_direction(
        -observed_in(Family::whitened, families, observed).row(0).cast<double>());
  if (evidence != Evidence::one_pair) return {};
  const Eigen::ArrayXf products = observed_in(Family::products, families, observed).row(0);
  const Eigen::ArrayXXf crosses = observed_in(Family::crosses, families, observed);
  Eigen::ArrayXf sizes = products.abs();
  if (crosses.size() > 0) sizes = sizes.max(crosses.row(1).transpose().abs());
  Index pair = 0;
  sizes.maxCoeff(&pair);
  return families.diagonal(pair, products[pair] < 0);
}

// A column counts only once the whole test has rejected.
std::vector<ColumnTest> column_tests(const StepDown& step_down, const Eigen::ArrayXXf& sums,
                                     const TestResult& whole) {
  const Matrix adjusted = step_down.adjusted(whole.null_distribution.size()).cwiseMin(1);
  std::vector<ColumnTest> tests;
  for (const Index j : step_down.order) {
    Index k = 0;
    (sums.col(j).square() - Eigen::Array4f(column_handicaps.data())).maxCoeff(&k);
    tests.push_back({.coordinate = j,
                     .p_value = std::max(adjusted(std::ssize(tests), 0), whole.p_value),
                     .q_value = adjusted(std::ssize(tests), 1),
                     .difference = k == 0   ? Difference::location
                                   : k == 1 ? Difference::spread
                                            : Difference::shape,
                     .larger_in = sums(k, j) > 0 ? 0 : 1});
  }
  return tests;
}

Fusion fuse_members(Matrix statistics, const Families& families, const TestResult* distance) {
  Vector weights(members.size() + (distance == nullptr ? 0 : 1));
  for (Index m = 0; m < std::ssize(members); ++m) {
    auto values = statistics.col(m).array();
    weights[m] = values.maxCoeff() == 0 ? 0 : members[m].weight * families.worth(members[m].family);
    if (members[m].is_peak) values = values.max(1).log();
  }
  if (distance != nullptr) {
    statistics.conservativeResize(Eigen::NoChange, weights.size());
    auto values = statistics.col(members.size());
    values << distance->statistic, distance->null_distribution;
    values = values.stableNormalized().cwiseAbs2();
    weights[members.size()] = named_distance_weight;
  }
  return fuse(statistics, weights);
}

}  // namespace

CombinedTest combined_test(const Design& design, const Moves& real, std::span<const Mark> marks,
                           std::uint64_t seed, const TestResult* distance,
                           const Execution& execution) {
  const Ranks& ranks = *execution.ranks;
  const Vector counts = design.counts.r + design.counts.s;
  const Moves pilot =
      design.is_plain() ? Moves()
                        : Moves::relabellings(real.parts, {pilot_draws, Key(seed, "pilot").bits()});
  // A pilot of all the other relabellings needs the observed one too, or it would know the labels.
  const Index pilots = pilot.count + (pilot.are_all ? 1 : 0);
  const Index extra = 1 + pilots;
  const double lane_bytes =
      Contrasts::bytes(real, counts) + 12 * static_cast<double>(design.counts.points.cols());
  const Index tiles = std::max(static_cast<Index>(slab_bytes / lane_bytes) / Contrasts::tile,
                               ceil_div(extra + Contrasts::tile / 2, Contrasts::tile));
  const Index share = ceil_div(real.count, ranks.size());
  // Each slab cuts the lines anew, which is nearly all the work with blocks.
  const Index width = std::min(
      {tiles * Contrasts::tile - extra, most_slab_draws * (real.are_blocks ? 16 : 1), share});
  require_memory(32 * static_cast<double>(real.count * std::ssize(members)),
                 fmt::format("holding {} draws", real.count), "use fewer --resamples");

  std::optional<Families> families;
  std::optional<StepDown> step_down;
  std::vector<Eigen::ArrayXf> observed;
  Matrix statistics(1 + real.count, members.size());
  Matrix mine = Matrix::Zero(members.size(), share);
  ranks.together([&] {
    families.emplace(design.counts.points, counts, marks);
    for (Index done = 0; done < share; done += width) {
      const Index first = ranks.rank() * share + done;
      const Index count = std::clamp<Index>(real.count - first, 0, std::min(width, share - done));
      const Contrasts contrasts(real, counts, extra + count, [&] {
        return [&, uses = real.parts->copies](Index lane, const Eigen::Ref<Vector>& out) mutable {
          if (lane >= extra) {
            real.draw(first + lane - extra, uses.col(0), uses.col(1));
          } else if (lane > 0 && lane <= pilot.count) {
            pilot.draw(lane - 1, uses.col(0), uses.col(1));
          } else {
            uses = real.parts->copies;
          }
          real.parts->contrast(uses, out);
        };
      });
      const auto fraction = [&](Index reached) {
        return static_cast<double>(reached) / static_cast<double>(share);
      };
      Slab slab(*families, contrasts, pilots,
                execution.part(fraction(done), fraction(done + count)).progress);
      if (!step_down) step_down.emplace(slab.columns.row(0), accuracy);
      step_down->add(slab.columns.middleRows(extra, count));
      statistics.row(0) = slab.statistics.row(0).cast<double>();
      mine.middleCols(done, count) =
          slab.statistics.middleRows(extra, count).transpose().cast<double>();
      observed = std::move(slab.observed);
    }
  });
  statistics.bottomRows(real.count) =
      ranks.gather(std::move(mine)).leftCols(real.count).transpose();
  step_down->tallies.reshaped() = ranks.gather(step_down->tallies.reshaped()).rowwise().sum();

  const Fusion fusion = fuse_members(std::move(statistics), *families, distance);
  const Vector null = fusion.scores.tail(real.count);
  const TestResult test{
      .statistic = fusion.scores[0],
      .p_value = p_value_among(null, fusion.scores[0] * (1 - accuracy) - accuracy),
      .null_distribution = null,
      .smallest_p_value = real.smallest_p_value,
      .is_exhaustive = real.are_all};
  const Evidence evidence =
      fusion.leader < std::ssize(members) ? members[fusion.leader].evidence : Evidence::distance;
  return {test, column_tests(*step_down, observed_in(Family::columns, *families, observed), test),
          evidence, direction_of(evidence, *families, observed)};
}

}  // namespace pwinfer
