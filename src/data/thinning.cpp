#include "data/thinning.hpp"

#include "core/sampler.hpp"

namespace pwinfer {
namespace {

// Sizes that come from one distribution pass this many standard errors once in a hundred times.
constexpr double plain_difference = 2.58;

// Mann and Whitney's statistic for two ascending lists, in standard errors.
double rank_difference(const std::vector<double>& first, const std::vector<double>& second) {
  double lead = 0;
  for (const double size : first) {
    const auto [below, above] = std::equal_range(second.begin(), second.end(), size);
    lead += static_cast<double>((below - second.begin()) - (second.end() - above));
  }
  const auto n = static_cast<double>(first.size());
  const auto m = static_cast<double>(second.size());
  return lead / std::sqrt(n * m * (n + m + 1) / 3);
}

void keep_at_random(std::span<Row> part, double kept) {
  Vector counts(part.size());
  std::ranges::transform(part, counts.begin(), &Row::count);
  const double left = counts.sum() - kept;
  Stream main(Key(0, "thinning"), part[0].unit);
  Stream spare(Key(1, "thinning"), part[0].unit);
  Vector drawn(counts.size());
  Sampler::without_replacement(counts, static_cast<Index>(std::min(kept, left)))
      .draw(main, spare, drawn);
  for (Index i = 0; i < counts.size(); ++i)
    part[i].count = kept <= left ? drawn[i] : counts[i] - drawn[i];
}

}  // namespace

UnitCounts exchangeable_counts(UnitCounts counts) {
  std::array<std::vector<double*>, 2> own;
  for (auto& [first, second] : counts) {
    if (first * second > 0) {
      first = second = std::min(first, second);
    } else if (first + second > 0) {
      first > 0 ? own[0].push_back(&first) : own[1].push_back(&second);
    }
  }
  std::array<std::vector<double>, 2> sizes;
  for (const int group : {0, 1}) {
    std::ranges::stable_sort(own[group], {}, [](const double* size) { return *size; });
    for (const double* size : own[group]) sizes[group].push_back(*size);
  }
  if (own[0].empty() || own[1].empty() ||
      std::abs(rank_difference(sizes[0], sizes[1])) < plain_difference)
    return counts;
  for (const int group : {0, 1}) {
    const std::vector<double>& others = sizes[1 - group];
    for (std::size_t i = 0, count = own[group].size(); i < count; ++i)
      *own[group][i] = std::min(sizes[group][i], others[(2 * i + 1) * others.size() / (2 * count)]);
  }
  return counts;
}

std::optional<std::vector<Row>> thinned(const std::vector<Row>& rows) {
  const UnitCounts all = unit_counts(rows);
  const UnitCounts kept = exchangeable_counts(all);
  if (kept == all) return {};
  std::vector<Row> fewer = rows;
  const auto is_whole = [&](const Row& row) {
    return kept[row.unit][row.group] == all[row.unit][row.group];
  };
  const std::span<Row> larger(std::partition(fewer.begin(), fewer.end(), is_whole), fewer.end());
  std::ranges::sort(larger, {}, [](const Row& row) {
    return std::tuple(row.unit, row.point, row.weight, row.count);
  });
  for (auto first = larger.begin(), last = first; first != larger.end(); first = last) {
    last =
        std::find_if(first, larger.end(), [&](const Row& row) { return row.unit != first->unit; });
    keep_at_random({first, last}, kept[first->unit][first->group]);
  }
  std::erase_if(fewer, [](const Row& row) { return row.count == 0; });
  return fewer;
}

}  // namespace pwinfer
