#include "data/groups.hpp"

#include <fmt/chrono.h>

#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "core/require.hpp"
#include "core/text.hpp"
#include "data/cell.hpp"
#include "data/labels.hpp"

namespace pwinfer {
namespace {

// The rows with one spelling. Those that are alike differ only in letter case or in how a number is
// written.
struct Spelled {
  Source source;
  Label likeness;
  bool is_mark = false;  // such as NA or -, which may mean that the label is missing
};

Label likeness_of(const std::string& text) {
  const ParsedCell cell = parse_cell(text);
  return cell.is_number() ? Label(cell.value) : folded(text);
}

// A frame's dates have no spelling of their own.
std::string spelled(const Column& column, Index row) {
  constexpr double most_days = 1e6;
  const double number = column.numbers[row];
  if (column.type != Column::Type::time || std::abs(number) > most_days)
    return fmt::format("{}", number);
  const std::tm time = fmt::gmtime(static_cast<std::time_t>(std::llround(number * 86'400)));
  return number == std::floor(number) ? fmt::format("{:%F}", time) : fmt::format("{:%F %T}", time);
}

std::vector<Spelled> spellings_in(const Table& table, const Column& by) {
  std::map<std::pair<std::uint32_t, double>, Spelled> found;
  for (Index row = 0; row < table.rows(); ++row) {
    const std::string* text = by.spelling(row);
    if (text == nullptr ? std::isnan(by.numbers[row]) : text->empty()) continue;
    Spelled& group =
        found[text == nullptr ? std::pair(0U, by.numbers[row]) : std::pair(by.codes[row], 0.0)];
    if (group.source.rows.empty()) {
      const std::string name = text == nullptr ? spelled(by, row) : *text;
      group = {{name, &table},
               std::isnan(by.numbers[row]) ? Label(folded(name)) : by.numbers[row],
               by.is_missing(row)};
    }
    group.source.rows.push_back(row);
  }
  std::vector<Spelled> groups;
  groups.reserve(found.size());
  for (auto& entry : found) groups.push_back(std::move(entry.second));
  std::ranges::sort(
      groups, {}, [](const Spelled& group) { return std::tie(group.likeness, group.source.name); });
  return groups;
}

std::string with_sizes(const std::vector<Spelled>& groups) {
  std::vector<std::string> items;
  for (const Spelled& group : groups) {
    if (!group.source.rows.empty())
      items.push_back(
          fmt::format("{} ({})", printable(group.source.name), group.source.rows.size()));
  }
  return listed(items);
}

std::span<Spelled> those_like(const Label& likeness, std::vector<Spelled>& groups) {
  return {std::ranges::lower_bound(groups, likeness, {}, &Spelled::likeness),
          std::ranges::upper_bound(groups, likeness, {}, &Spelled::likeness)};
}

// Takes the rows of those spellings.
Source merged(std::span<Spelled> alike, std::vector<std::string>& notes) {
  if (alike.size() > 1)
    notes.push_back("labels taken as one group: " + with_sizes({alike.begin(), alike.end()}));
  Source source{alike[0].source.name, alike[0].source.table};
  for (Spelled& group : alike)
    std::ranges::copy(std::exchange(group.source.rows, {}), std::back_inserter(source.rows));
  if (alike.size() > 1) std::ranges::sort(source.rows);
  return source;
}

// Two spellings are two groups. Of more, those that are alike are one.
std::vector<Source> all_groups(std::vector<Spelled>& groups, std::vector<std::string>& notes) {
  if (std::ranges::count(groups, false, &Spelled::is_mark) >= 2)
    std::erase_if(groups, std::mem_fn(&Spelled::is_mark));
  std::vector<Source> sources;
  for (auto first = groups.begin(), last = first; first != groups.end(); first = last) {
    last = groups.size() == 2
               ? first + 1
               : std::ranges::upper_bound(groups, first->likeness, {}, &Spelled::likeness);
    sources.push_back(merged({first, last}, notes));
  }
  return sources;
}

}  // namespace

Source Source::whole(const Table& table) {
  Source source{table.name, &table, std::vector<Index>(table.rows())};
  std::iota(source.rows.begin(), source.rows.end(), 0);
  return source;
}

Vector Source::checked_weights() const {
  if (weights == nullptr) return {};
  const std::string column = printable(weights->name);
  Vector found(rows.size());
  for (Index i = 0; i < found.size(); ++i) {
    found[i] = weights->numbers[rows[i]];
    require(found[i] >= 0, "{}, line {}: the weight {} in column {} is negative", table->name,
            table->lines[rows[i]], found[i], column);
  }
  require(rows.empty() || found.sum() > 0, "{}: the weights in column {} are all zero{}",
          table->name, column, name == table->name ? "" : " for " + printable(name));
  return found;
}

std::vector<Source> split_groups(const Table& table, const Column& by,
                                 const std::vector<std::string>& wanted,
                                 std::vector<std::string>& notes) {
  std::vector<Spelled> groups = spellings_in(table, by);
  require(!groups.empty(), "{}: column {} has no labels", table.name, printable(by.name));
  const std::string all = with_sizes(groups);
  std::vector<Source> sources = wanted.empty() ? all_groups(groups, notes) : std::vector<Source>();
  for (const std::string& name : wanted) {
    const auto exact = std::ranges::find(groups, composed(name),
                                         [](const Spelled& group) { return group.source.name; });
    const std::span<Spelled> alike =
        exact != groups.end() ? std::span(exact, 1) : those_like(likeness_of(name), groups);
    require(!alike.empty(), "{}: column {} has no group '{}'; its groups are {}", table.name,
            printable(by.name), printable(name), all);
    sources.push_back(merged(alike, notes));
    require(!sources.back().rows.empty(), "--groups names the same group twice");
  }
  std::erase_if(groups, std::mem_fn(&Spelled::is_mark));
  if (const std::string others = with_sizes(groups); !others.empty())
    notes.push_back("rows of other groups left out: " + others);
  Index unlabelled = table.rows();
  for (const Spelled& group : groups) unlabelled -= std::ssize(group.source.rows);
  for (const Source& source : sources) unlabelled -= std::ssize(source.rows);
  if (unlabelled > 0) {
    notes.push_back(fmt::format("rows with no {} left out: {}", printable(by.name), unlabelled));
  }
  return sources;
}

std::vector<Share> split_sources(std::span<const Source> sources, const std::string& column,
                                 std::vector<std::string>& notes) {
  std::vector<Share> shares;
  std::map<Label, std::size_t> of_first_table;
  std::vector<Index> share_of;
  for (std::size_t s = 0; s < sources.size(); ++s) {
    const Table& table = *sources[s].table;
    if (s == 0 || &table != sources[s - 1].table) {
      share_of.assign(table.rows(), -1);
      for (const Source& value : split_groups(table, table.at(column), {}, notes)) {
        const auto [known, is_new] = of_first_table.emplace(likeness_of(value.name), shares.size());
        if (is_new || s == 0) shares.push_back({value.name, {}});
        const std::size_t share = is_new || s == 0 ? shares.size() - 1 : known->second;
        for (const Index row : value.rows) share_of[row] = static_cast<Index>(share);
      }
      require(std::ssize(shares) <= limits::comparisons,
              "{}: column {} has {} values, but the limit is {} comparisons", table.name,
              printable(column), shares.size(), limits::comparisons);
    }
    for (const Index row : sources[s].rows) {
      if (share_of[row] < 0) continue;
      std::vector<Source>& own = shares[share_of[row]].sources;
      if (own.empty() || own.back().origin != s)
        own.push_back({sources[s].name, &table, {}, sources[s].weights, s});
      own.back().rows.push_back(row);
    }
  }
  std::erase_if(shares, [](const Share& share) { return share.sources.empty(); });
  return shares;
}

}  // namespace pwinfer
