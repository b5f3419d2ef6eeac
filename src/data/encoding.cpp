#include "data/encoding.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/loops.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"

namespace pwinfer {
namespace {

void fill_gaps(Eigen::Ref<Vector> column) {
  std::vector<double> known;
  std::ranges::copy_if(column, std::back_inserter(known),
                       [](double value) { return !std::isnan(value); });
  const auto middle = known.begin() + std::ssize(known) / 2;
  std::ranges::nth_element(known, middle);
  column = column.array().isNaN().select(known.empty() ? 0 : *middle, column);
}

}  // namespace

void encode(const Variable& variable, std::span<const Source> sources, Index most_levels,
            std::vector<Coordinate>& out) {
  if (variable.kind != Kind::category) return out.push_back({&variable});
  const auto levels = std::make_shared<const Levels>(variable, sources);
  // Neither the order of the rows nor their groups may decide that of the levels.
  std::vector<std::tuple<Index, std::string, Index>> order;
  for (Index k = 0; k < levels->size(); ++k)
    order.emplace_back(-levels->counts[k].rows, folded(levels->name(k)), k);
  std::ranges::sort(order);
  if (order.size() == 2) order.erase(order.begin());
  const double mark = order.size() == 1 ? 1 : 1 / std::numbers::sqrt2;
  require_memory(8 * static_cast<double>(std::min(levels->size(), most_levels) * levels->size()),
                 "the categories of " + printable(variable.name), "use fewer --columns");
  for (Index rank = 0; rank < std::ssize(order); ++rank) {
    const Index level = std::get<2>(order[rank]);
    const bool is_lumped = rank + 1 >= most_levels && levels->size() > most_levels;
    const Mark meaning{Mark::Role::level, is_lumped ? "(rarer values)" : levels->name(level),
                       std::min(std::ssize(order), most_levels)};
    if (rank < most_levels)
      out.push_back({&variable, meaning, levels, std::vector<double>(levels->size())});
    out.back().of_levels[level] = mark;
  }
}

void fill_points(std::span<const Coordinate> coordinates, std::span<const Source> sources,
                 DataSet& data) {
  const bool one_support = sources.size() == 2 && sources[0].table == sources[1].table &&
                           sources[0].rows == sources[1].rows;
  std::vector<Index> starts{0};
  for (std::size_t s = 0; s < (one_support ? 1 : sources.size()); ++s)
    starts.push_back(starts.back() + std::ssize(sources[s].rows) - data.groups[s].dropped);
  require_memory(8 * static_cast<double>(starts.back() * std::ssize(coordinates)),
                 "the table's coordinates", "use fewer --columns");
  data.storage = std::make_shared<Matrix>(large_matrix(starts.back(), std::ssize(coordinates)));
  parallel_for(std::ssize(coordinates), [&](Index j) {
    const auto& [variable, mark, levels, of_levels] = coordinates[j];
    auto out = data.storage->col(j);
    for (std::size_t s = 0; s + 1 < starts.size(); ++s) {
      const Column& column = *variable->in(sources, s);
      for (Index i = 0; i < starts[s + 1] - starts[s]; ++i) {
        const Index place = data.groups[s].place_of(i);
        double& value = out[starts[s] + i];
        if (mark.role == Mark::Role::measurement) {
          value = column.numbers[sources[s].rows[place]];
        } else if (mark.role == Mark::Role::gap) {
          value = column.is_missing(sources[s].rows[place]) ? 1 : 0;
        } else {
          value = levels->codes[s][place] < 0 ? NAN : of_levels[levels->codes[s][place]];
        }
      }
    }
    if (mark.gap >= 0) fill_gaps(out);
  });
  for (std::size_t s = 0; s < sources.size(); ++s) {
    const std::size_t own = one_support ? 0 : s;
    data.groups[s].points = std::make_shared<const Points>(
        data.storage->middleRows(starts[own], starts[own + 1] - starts[own]));
  }
}

}  // namespace pwinfer
