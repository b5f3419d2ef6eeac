#include <algorithm>
#include <map>
#include <numeric>

#include "core/loops.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "data/data_set.hpp"
#include "data/encoding.hpp"
#include "data/kinds.hpp"
#include "data/series.hpp"
#include "data/tidy.hpp"
#include "data/units.hpp"

namespace pwinfer {
namespace {

// The test sets this many of a category's levels apart. More would each be too rare to show much.
constexpr Index most_tested_levels = 32;

std::vector<Source> find_sources(std::span<const Table> tables, const Selection& selection,
                                 std::vector<std::string>& notes) {
  std::vector<Source> sources =
      selection.by.empty()
          ? std::vector{Source::whole(tables.front()), Source::whole(tables.back())}
          : split_groups(tables[0], tables[0].at(selection.by), selection.groups, notes);
  if (selection.weights.empty()) return sources;
  for (Source& source : sources) {
    const bool is_first = &source == sources.data();
    source.weights = &source.table->at(is_first ? selection.weights[0] : selection.weights.back());
  }
  return sources;
}

// Shorter names come first, so that x2 precedes x10.
bool is_earlier(const Variable* a, const Variable* b) {
  return std::pair(a->name.size(), folded(a->name)) < std::pair(b->name.size(), folded(b->name));
}

class Selector {
 public:
  Selector(std::span<const Table> tables, const Selection& selection, DataSet& data)
      : selection_(selection),
        data_(data),
        sources_(find_sources(tables, selection, data.notes)),
        variables_(match_columns(sources_, selection)),
        one_support_(tables.size() == 1 && selection.by.empty()) {}

  void run() {
    const ShownDesign shown = decide_kinds(sources_, selection_, variables_);
    for (const Variable& variable : variables_) {
      if (is_measured(variable)) check_measurement(variable);
    }
    const std::vector<Coordinate> coordinates = place_points();
    if (!selection_.design || sources_.size() < 2) return;
    choose_design(shown);
    if (selection_.each.empty()) return finish(coordinates);
    data_.subset_column = sources_[0].table->at(selection_.each).name;
    std::vector<Share> shares = split_sources(sources_, selection_.each, data_.notes);
    require(!shares.empty(), "no row of the groups has a value of {}", printable(selection_.each));
    data_.subsets.resize(shares.size());
    parallel_for(std::ssize(shares),
                 [&](Index i) { data_.subsets[i] = subset(std::move(shares[i])); });
  }

 private:
  // For some of another's rows, with its decisions.
  Selector(const Selector& whole, std::vector<Source> sources, DataSet& data)
      : selection_(whole.selection_),
        data_(data),
        sources_(std::move(sources)),
        variables_(whole.variables_),
        one_support_(whole.one_support_) {
    data.shown_design = whole.data_.shown_design;
    data.design_reason = whole.data_.design_reason;
    data.design_doubt = whole.data_.design_doubt;
  }

  [[nodiscard]] Subset subset(Share share) const {
    try {
      require(share.sources.size() > 1, "only {} has rows", printable(share.sources[0].name));
      auto data = std::make_shared<DataSet>();
      Selector own(*this, std::move(share.sources), *data);
      own.finish(own.place_points());
      return {share.label, std::move(data)};
    } catch (const InputError& error) {
      return {share.label, nullptr, error.what()};
    }
  }

  static bool is_measured(const Variable& variable) {
    return variable.kind == Kind::measurement && variable.left_out.empty();
  }

  std::vector<Coordinate> place_points() {
    choose_variables();
    std::vector<Coordinate> coordinates;
    for (const Variable* variable : placed_)
      encode(*variable, sources_, limits::dimension, coordinates);
    for (const auto& [variable, mark, levels, values] : coordinates)
      data_.columns.push_back(variable->name +
                              (mark.role == Mark::Role::level ? "=" + mark.level : ""));
    data_.groups = groups_with(placed_);
    fill_points(coordinates, sources_, data_);
    note_costliest_columns();
    return coordinates;
  }

  void finish(const std::vector<Coordinate>& coordinates) {
    keep_labels(data_);
    if (selection_.is_for_combined_test) add_tested(coordinates);
  }

  // The rows of a source in which a variable is missing. Anything but a number in a measurement is
  // an error.
  [[nodiscard]] std::vector<Index> gaps_in(const Variable& variable, std::size_t s) const {
    const Column& column = *variable.in(sources_, s);
    const bool needs_numbers = variable.kind != Kind::category;
    require(!needs_numbers || column.doubt.empty(), "{}", column.doubt);
    std::vector<Index> gaps;
    for (Index i = 0; i < std::ssize(sources_[s].rows); ++i) {
      const Index row = sources_[s].rows[i];
      if (std::abs(column.numbers[row]) <= limits::coordinate) continue;
      if (needs_numbers ? std::isnan(sources_[s].table->number(column, row))
                        : column.is_missing(row))
        gaps.push_back(i);
    }
    return gaps;
  }

  void check_measurement(const Variable& variable) const {
    const std::array tables{sources_[0].table, sources_.back().table};
    for (const int side : {0, 1}) {
      const Column* column = variable.columns[side];
      const bool is_empty = column != nullptr && column->number_count + column->word_count == 0 &&
                            !selection_.is_for_combined_test;
      if (column == nullptr || is_empty || (column->is_text() && !variable.is_named)) {
        // A repeated name is the better message.
        static_cast<void>(tables[1 - side]->find(variable.columns[1 - side]->name));
        refuse("column {} has numbers in {} but is {} in {}; choose with --columns or --exclude",
               printable(variable.name), tables[1 - side]->name,
               column == nullptr ? "missing"
               : is_empty        ? "empty"
                                 : "text",
               tables[side]->name);
      }
      if (selection_.missing.empty() && !tables[side]->is_array &&
          (side == 0 || tables[0] != tables[1]))
        refuse_missing_codes(*tables[side], *column);
    }
    const auto [first, second] = variable.columns;
    require(first->sign == second->sign || first->sign.empty() || second->sign.empty(),
            "column {} is in {} in {} but in {} in {}", printable(variable.name), first->sign,
            tables[0]->name, second->sign, tables[1]->name);
  }

  // A comparison can still test where a column is missing, if one group has no value in it.
  [[nodiscard]] bool is_void_in_a_group(const Variable& variable) const {
    for (std::size_t s = 0; selection_.is_for_combined_test && s < sources_.size(); ++s) {
      const Column& column = *variable.in(sources_, s);
      if (std::ranges::all_of(sources_[s].rows, [&](Index row) { return column.is_missing(row); }))
        return true;
    }
    return false;
  }

  void choose_variables() {
    std::vector<std::string> left_out;
    const bool has_measurement = std::ranges::any_of(variables_, is_measured);
    for (const Variable& variable : variables_) {
      if (variable.name.empty() && variable.kind == Kind::empty) continue;
      const std::string name = variable.name.empty() ? "(unnamed)" : variable.name;
      const bool is_shared = variable.columns[0] != nullptr && variable.columns[1] != nullptr;
      const bool is_used =
          variable.left_out.empty() && is_shared &&
          (variable.is_named || is_measured(variable) || variable.kind == Kind::category);
      const bool is_placed =
          is_used && (variable.is_named || is_measured(variable) || !has_measurement);
      if (is_placed && !is_void_in_a_group(variable)) placed_.push_back(&variable);
      if (is_used && (is_placed || selection_.is_for_combined_test)) {
        tested_.push_back(&variable);
        data_.kinds.emplace_back(name, variable.kind);
      } else if (std::ranges::count(data_.ignored, name, &DataSet::Ignored::column) == 0) {
        const std::string reason = !variable.left_out.empty() ? variable.left_out
                                   : variable.kind == Kind::category && !is_shared
                                       ? "in one table only"
                                       : name_of(variable.kind);
        data_.ignored.push_back({name, reason});
        data_.kinds.emplace_back(name, variable.kind);
        left_out.push_back(fmt::format("{} ({})", printable(name), reason));
      }
    }
    // Then the error names the group that has no row.
    if (placed_.empty()) placed_ = tested_;
    require(!placed_.empty(), "{} has no column left to use as a coordinate{}{}",
            sources_[0].table->name, left_out.empty() ? "" : "; ignored: ", listed(left_out));
  }

  // The groups without their points, and without the rows that miss a weight or one of those
  // variables.
  [[nodiscard]] std::vector<Group> groups_with(std::span<const Variable* const> needed) const {
    std::vector<Group> groups;
    for (std::size_t s = 0; s < sources_.size(); ++s) {
      Source kept = sources_[s];
      std::vector<char> is_incomplete(kept.rows.size());
      for (const Variable* variable : needed) {
        for (const Index i : gaps_in(*variable, s)) is_incomplete[i] = 1;
      }
      for (const Source& weighed :
           one_support_ ? std::span(sources_) : std::span(sources_).subspan(s, 1)) {
        for (std::size_t i = 0; weighed.weights != nullptr && i < kept.rows.size(); ++i) {
          if (std::isnan(kept.table->number(*weighed.weights, kept.rows[i]))) is_incomplete[i] = 1;
        }
      }
      Group& group = groups.emplace_back(Group{one_support_ ? kept.weights->name : kept.name});
      group.dropped = std::ranges::count(is_incomplete, 1);
      for (Index i = 0; group.dropped > 0 && i < std::ssize(is_incomplete); ++i) {
        if (is_incomplete[i] != 0) continue;
        kept.rows[group.positions.size()] = kept.rows[i];
        group.positions.push_back(i);
      }
      kept.rows.resize(kept.rows.size() - group.dropped);
      group.weights = kept.checked_weights();
    }
    return groups;
  }

  [[nodiscard]] Index count_gaps(const Variable& variable) const {
    Index count = 0;
    for (std::size_t s = 0; s < (one_support_ ? 1 : sources_.size()); ++s)
      count += std::ssize(gaps_in(variable, s));
    return count;
  }

  void note_costliest_columns() {
    constexpr std::size_t most_named = 3;
    if (std::ranges::all_of(data_.groups, [](const Group& group) { return group.dropped == 0; }))
      return;
    std::vector<std::pair<Index, std::string>> costs;
    for (const Variable* variable : placed_)
      costs.emplace_back(count_gaps(*variable), variable->name);
    std::ranges::stable_sort(costs, std::greater(), &std::pair<Index, std::string>::first);
    std::vector<std::string> items;
    for (const auto& [rows, name] : costs) {
      if (rows > 0 && items.size() < most_named)
        items.push_back(fmt::format("{} ({})", printable(name), rows));
    }
    if (!items.empty())
      data_.notes.push_back("missing values cost the distance the most rows in " + listed(items));
  }

  [[nodiscard]] Index row_of(std::size_t s, const Group& group, Index i) const {
    return sources_[s].rows[group.place_of(i)];
  }

  [[nodiscard]] bool is_serial(const Variable& dates) const {
    for (std::size_t s = 0; s < sources_.size(); ++s) {
      const Group& group = data_.groups[s];
      const Column* column = dates.in(sources_, s);
      if (column == nullptr || column->type != Column::Type::time) return false;
      const auto time = [&](Index i) { return column->numbers[row_of(s, group, i)]; };
      Order order(group.points->rows());
      std::iota(order.begin(), order.end(), 0);
      std::erase_if(order, [&](Index i) { return std::isnan(time(i)); });
      std::ranges::stable_sort(order, {}, time);
      if (order.size() > 1 && time(order[0]) < time(order.back()) &&
          serial_memory(*group.points, order) > 0)
        return true;
    }
    return false;
  }

  void choose_design(const ShownDesign& shown) {
    const DesignOptions& given = *selection_.design;
    if (settles_units(given)) return;
    data_.shown_design = shown.options;
    data_.design_reason = shown.reason;
    data_.design_doubt = shown.doubt;
    if (shown.options || !shown.doubt.empty() || !given.strata.empty()) return;
    for (const Variable& variable : variables_) {
      if (variable.kind != Kind::time || variable.is_named || variable.columns[1] == nullptr ||
          !is_serial(variable))
        continue;
      data_.shown_design = DesignOptions{.series = variable.columns[0]->name};
      data_.design_reason = "correlation in that order";
      return;
    }
  }

  void keep_labels(DataSet& data) const {
    std::vector<std::string> names = selection_.design->columns();
    if (data_.shown_design) names.push_back(data_.shown_design->columns()[0]);
    for (std::size_t s = 0; s < sources_.size(); ++s) {
      Group& group = data.groups[s];
      const Table& table = *sources_[s].table;
      std::vector<Index> rows(group.points->rows());
      group.labels = {table.name};
      for (Index i = 0; i < std::ssize(rows); ++i)
        group.labels.lines.push_back(table.lines[rows[i] = row_of(s, group, i)]);
      for (const std::string& name : names) group.labels.add_part(table.at(name), rows);
    }
  }

  void add_tested(const std::vector<Coordinate>& placed) {
    const bool drops =
        std::ranges::any_of(data_.groups, [](const Group& own) { return own.dropped > 0; });
    const bool has_levels =
        std::ranges::any_of(placed, [](const Coordinate& own) { return own.levels != nullptr; });
    if (!drops && !has_levels && tested_ == placed_ && std::ranges::is_sorted(placed_, is_earlier))
      return;
    std::ranges::stable_sort(tested_, is_earlier);
    std::vector<Coordinate> coordinates;
    std::map<const Variable*, Index> starts;
    for (const Variable* variable : tested_) {
      const Index first = starts[variable] = std::ssize(coordinates);
      const bool is_placed = std::ranges::binary_search(placed_, variable);
      if (is_placed || !is_void_in_a_group(*variable))
        encode(*variable, sources_, is_placed ? limits::dimension : most_tested_levels,
               coordinates);
      if (count_gaps(*variable) == 0) continue;
      for (Coordinate& own : std::span(coordinates).subspan(first))
        own.mark.gap = std::ssize(coordinates);
      coordinates.push_back({variable, {Mark::Role::gap}});
    }
    for (const Coordinate& own : placed) data_.places.push_back(starts[own.variable]++);
    DataSet tested{groups_with({})};
    for (const Coordinate& own : coordinates) {
      tested.columns.push_back(own.variable->name);
      tested.marks.push_back(own.mark);
    }
    fill_points(coordinates, sources_, tested);
    keep_labels(tested);
    data_.tested = std::make_shared<const DataSet>(std::move(tested));
  }

  const Selection& selection_;
  DataSet& data_;
  std::vector<Source> sources_;
  std::vector<Variable> variables_;
  bool one_support_;
  std::vector<const Variable*>
      placed_;  // those that give coordinates, in the order of the variables
  std::vector<const Variable*> tested_;
};

}  // namespace

void validate(const Selection& selection, std::size_t tables) {
  require(tables == 1 || tables == 2, "give one or two input files, not {}", tables);
  require(selection.weights.size() <= 2, "--weights takes one or two columns, not {}",
          selection.weights.size());
  require(selection.groups.empty() || !selection.by.empty(), "--groups needs --by");
  require(tables == 1 || selection.by.empty(), "--by splits one file, but two were given");
  require(tables == 2 || !selection.by.empty() || selection.weights.size() == 2,
          "one file holds two samples only with --by COLUMN or --weights R,S");
  require(selection.by.empty() || selection.weights.size() < 2,
          "with --by, --weights takes one column");
}

DataSet select_data(std::vector<Table> tables, const Selection& selection) {
  validate(selection, tables.size());
  DataSet data;
  for (Table& table : tables) tidy(table, selection, data.notes);
  data.grouping = fmt::format("{}: column {}", tables[0].name, printable(selection.by));
  Selector(tables, selection, data).run();
  return data;
}

}  // namespace pwinfer
