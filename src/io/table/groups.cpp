#include "io/table/groups.hpp"

#include <cmath>
#include <map>
#include <variant>

#include "core/require.hpp"
#include "io/table/cell.hpp"

namespace pwinfer {
namespace {

using Label = std::variant<double, std::string>;

struct Group {
  std::string name;
  std::vector<Index> rows;
};

using Groups = std::map<Label, Group>;

Groups groups_of(const Table& table, const Column& by, bool fold) {
  Groups groups;
  for (Index row = 0; row < table.rows(); ++row) {
    const std::string* word = by.word(row);
    if (word == nullptr && std::isnan(by.numbers[row])) continue;
    Group& group = groups[word == nullptr ? Label(by.numbers[row]) : fold ? folded(*word) : *word];
    if (group.rows.empty()) {
      group.name = word == nullptr ? fmt::format("{}", by.numbers[row]) : *word;
    }
    group.rows.push_back(row);
  }
  return groups;
}

std::string with_sizes(const Groups& groups) {
  std::vector<std::string> items;
  for (const auto& [label, group] : groups) {
    items.push_back(fmt::format("{} ({})", printable(group.name), group.rows.size()));
  }
  return listed(items);
}

}  // namespace

std::array<Source, 2> split_groups(const Table& table, const Column& by,
                                   std::vector<std::string> wanted,
                                   std::vector<std::string>& notes) {
  require(wanted.empty() || wanted.size() == 2, "--groups takes two labels, not {}", wanted.size());
  bool fold = wanted.empty() || folded(wanted[0]) != folded(wanted[1]);
  Groups groups = groups_of(table, by, fold);
  if (wanted.empty()) {
    if (groups.size() == 1) groups = groups_of(table, by, fold = false);
    require(groups.size() == 2, "{}: column {} has {} groups, and --groups must choose two: {}",
            table.name, printable(by.name), groups.size(), with_sizes(groups));
    for (const auto& [label, group] : groups) wanted.push_back(group.name);
  }

  std::array<Source, 2> sources;
  Index unlabelled = table.rows();
  for (const auto& [label, group] : groups) unlabelled -= std::ssize(group.rows);
  std::array<Label, 2> labels;
  for (int side = 0; side < 2; ++side) {
    const ParsedCell cell = parse_cell(wanted[side]);
    labels[side] = cell.is_number() ? Label(cell.value)
                   : fold           ? folded(wanted[side])
                                    : wanted[side];
    const auto found = groups.find(labels[side]);
    require(found != groups.end(), "{}: column {} has no group '{}'; its groups are {}", table.name,
            printable(by.name), printable(wanted[side]), with_sizes(groups));
    sources[side] = {found->second.name, &table, found->second.rows};
  }
  require(labels[0] != labels[1], "--groups names the same group twice");
  for (const Label& label : labels) groups.erase(label);
  if (!groups.empty()) notes.push_back("rows of other groups left out: " + with_sizes(groups));
  if (unlabelled > 0) {
    notes.push_back(fmt::format("rows with no {} left out: {}", printable(by.name), unlabelled));
  }
  return sources;
}

}  // namespace pwinfer
