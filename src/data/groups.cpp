#include "data/groups.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/require.hpp"
#include "core/text.hpp"
#include "data/cell.hpp"
#include "data/labels.hpp"

namespace pwinfer {
namespace {

using Groups = std::map<Label, Source>;

Groups groups_of(const Table& table, const Column& by, bool fold) {
  Groups groups;
  for (Index row = 0; row < table.rows(); ++row) {
    const std::string* word = by.word(row);
    if (word == nullptr && std::isnan(by.numbers[row])) continue;
    Source& group = groups[word == nullptr ? Label(by.numbers[row]) : fold ? folded(*word) : *word];
    if (group.rows.empty()) {
      group.table = &table;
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
  std::set<std::string> spellings;
  for (const std::string& name : wanted) spellings.insert(folded(name));
  const bool fold = spellings.size() == wanted.size();
  Groups groups = groups_of(table, by, fold);
  if (wanted.empty() && groups.size() == 1) groups = groups_of(table, by, false);
  require(!groups.empty(), "{}: column {} has no labels", table.name, printable(by.name));
  Index unlabelled = table.rows();
  for (const auto& [label, group] : groups) unlabelled -= std::ssize(group.rows);

  std::vector<Label> labels;
  for (const std::string& name : wanted) {
    const ParsedCell cell = parse_cell(name);
    labels.push_back(cell.is_number() ? Label(cell.value) : fold ? folded(name) : name);
    if (groups.contains(labels.back())) continue;
    refuse("{}: column {} has no group '{}'; its groups are {}", table.name, printable(by.name),
           printable(name), with_sizes(groups));
  }
  if (wanted.empty()) {
    for (const auto& [label, group] : groups) labels.push_back(label);
  }
  std::vector<Source> sources;
  for (const Label& label : labels) {
    auto found = groups.extract(label);
    require(!found.empty(), "--groups names the same group twice");
    sources.push_back(std::move(found.mapped()));
  }
  if (!groups.empty()) notes.push_back("rows of other groups left out: " + with_sizes(groups));
  if (unlabelled > 0) {
    notes.push_back(fmt::format("rows with no {} left out: {}", printable(by.name), unlabelled));
  }
  return sources;
}

}  // namespace pwinfer
