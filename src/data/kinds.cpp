#include "data/kinds.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "core/loops.hpp"
#include "core/require.hpp"
#include "core/text.hpp"

namespace pwinfer {
namespace {

// Clusters that no name vouches for: four in each group are the fewest that can reach 5%. One fewer
// is a doubt, and fewer still are categories.
constexpr Index several = 4;

// Plain whole numbers are taken for codes only from this many rows a group.
constexpr Index rows_to_show_codes = 10;

// Most columns of whole numbers show within so many rows that they are measurements.
constexpr Index first_look = 500;

std::vector<std::string> words_of(const std::string& name) {
  std::string spaced;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto c = static_cast<unsigned char>(name[i]);
    if (i > 0 && std::isupper(c) != 0 && std::islower(static_cast<unsigned char>(name[i - 1])) != 0)
      spaced += ' ';
    spaced += std::string_view("_.- ").find(name[i]) == std::string_view::npos ? name[i] : ' ';
  }
  std::vector<std::string> words;
  std::istringstream stream(folded(spaced));
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

enum class Name { plain, index, unit, part_of_date };

Name meaning_of(const std::string& name) {
  static const std::set<std::string> numberings{"#",  "code", "id",  "name",
                                                "no", "nr",   "num", "number"};
  static const std::set<std::string> indices{"case",   "idx", "index",   "obs",      "observation",
                                             "record", "row", "rowname", "rownames", "rownum"};
  static const std::set<std::string> units{
      "animal",      "batch",      "block",  "cage",       "center", "centre", "chick",
      "child",       "classroom",  "clinic", "cluster",    "colony", "cow",    "customer",
      "device",      "dog",        "donor",  "family",     "firm",   "herd",   "hospital",
      "household",   "individual", "litter", "machine",    "mouse",  "nest",   "pair",
      "participant", "patient",    "pen",    "person",     "pig",    "plant",  "plate",
      "plot",        "pupil",      "rat",    "respondent", "school", "site",   "student",
      "subj",        "subject",    "tank",   "tree",       "twin",   "unit",   "user",
      "village",     "worker"};
  std::vector<std::string> words = words_of(name);
  if (words.empty()) return Name::plain;
  const std::string whole = folded(name);
  if (whole == "year" || whole == "month" || whole == "day") return Name::part_of_date;
  const bool is_id = words.back() == "id" || words.front() == "id";
  std::erase_if(words, [](const std::string& word) { return numberings.contains(word); });
  if (words.empty())
    return whole == "id" || whole == "nr"            ? Name::unit
           : whole == "#" || whole.starts_with("no") ? Name::index
                                                     : Name::plain;
  if (indices.contains(words[0]) && (words.size() == 1 || words[0] == "row")) return Name::index;
  const bool is_unit =
      units.contains(words[0]) ||
      (words[0].ends_with("id") && units.contains(words[0].substr(0, words[0].size() - 2)));
  return is_id || (words.size() == 1 && is_unit) ? Name::unit : Name::plain;
}

bool is_whole(const Column& column) {
  return std::ranges::all_of(column.numbers,
                             [](double value) { return !(value - std::floor(value) > 0); });
}

bool counts_rows(const Column& column) {
  double next = column.numbers[0] == 0 ? 0 : 1;
  return std::ranges::all_of(column.numbers, [&](double value) { return value == next++; });
}

// What pandas and R call an unnamed first column, when a table is read and saved again.
bool is_unnamed_index(const Table& table, const Column& column) {
  const std::string& name = column.name;
  return name.starts_with("Unnamed: 0") || name == "...1" || name == "level_0" ||
         (name.empty() && &column == table.columns.data()) ||
         (name == "X" && table.rows() >= rows_to_show_codes && table.columns.size() > 1 &&
          table.find("Y") == nullptr && counts_rows(column));
}

// How a column's labels fall into the groups.
struct Pattern {
  explicit Pattern(const Levels& levels)
      : labels(levels.size()), own(std::max<std::size_t>(levels.codes.size(), 2)) {
    for (const Levels::Count& count : levels.counts) {
      rows += count.rows;
      places += count.sources;
      repeats = repeats || count.most_in_one > 1;
      if (count.sources > 1 && count.most_in_one == 1) matched_rows += count.rows;
      ++(count.sources > 1 ? crossing : own[count.last_source]);
    }
    is_one_a_group = places == std::ssize(own) &&
                     std::ranges::all_of(levels.codes, [](const std::vector<std::int32_t>& codes) {
                       return std::ranges::any_of(codes, [](Index code) { return code >= 0; });
                     });
  }

  [[nodiscard]] bool is_paired() const {
    return 2 * matched_rows > rows && matched_rows > std::ssize(own);
  }
  // A few namesakes make no clusters.
  [[nodiscard]] bool is_nearly_distinct() const { return !repeats || 10 * labels > 9 * rows; }
  [[nodiscard]] Index fewest_own() const { return crossing > 0 ? 0 : std::ranges::min(own); }

  Index labels;
  Index rows = 0;
  Index places = 0;        // pairs of a label and a group that has it
  bool repeats = false;    // inside a group
  Index matched_rows = 0;  // of labels that occur once in each of several groups
  Index crossing = 0;
  std::vector<Index> own;
  bool is_one_a_group = false;
};

// In the order of their claim to the design.
enum class Sign { none, doubt, pairs, clusters };

struct Finding {
  Kind kind = Kind::measurement;
  Sign sign = Sign::none;
  Pattern pattern{Levels({}, {})};
  bool is_guess = false;  // from plain numbers alone
};

class Rules {
 public:
  Rules(std::span<const Source> sources, const Selection& selection)
      : sources_(sources),
        is_one_table_(!selection.by.empty()),
        has_weights_(!selection.weights.empty()) {}

  [[nodiscard]] Finding of(const Variable& variable) const {
    const int side = variable.columns[0] != nullptr &&
                             (variable.columns[1] == nullptr || filled(*variable.columns[0]) > 0)
                         ? 0
                         : 1;
    const Table& table = *(side == 0 ? sources_[0] : sources_.back()).table;
    const Column& column = *variable.columns[side];
    if (filled(column) == 0) return {Kind::empty};
    if (column.type == Column::Type::time) return {Kind::time};
    if (is_unnamed_index(table, column) && !variable.is_named) return {Kind::index};
    const bool is_label = std::ranges::all_of(variable.columns, [](const Column* own) {
      return own == nullptr || own->is_text() || filled(*own) == 0 ||
             own->type == Column::Type::category;
    });
    if (variable.is_named) return {is_label ? Kind::category : Kind::measurement};
    const Name name = meaning_of(column.name);
    if (is_label || (name == Name::unit && column.word_count > 0)) return of_labels(variable, name);
    if (!table.has_header || column.word_count > 0 || !is_whole(column)) return {};
    return name == Name::index || name == Name::unit ? of_codes(variable, column, name)
                                                     : of_numbers(variable, column);
  }

 private:
  static Index filled(const Column& column) { return column.number_count + column.word_count; }

  [[nodiscard]] Finding of_labels(const Variable& variable, Name name) const {
    const Pattern pattern(Levels(variable, sources_));
    if (pattern.labels == 0) return {Kind::empty};
    if (pattern.labels == 1 || (pattern.is_one_a_group && pattern.repeats))
      return {Kind::description};
    if (name == Name::index && !pattern.repeats) return {Kind::index};
    if (pattern.is_paired() && !has_weights_) return {Kind::unit, Sign::pairs, pattern};
    if (pattern.is_nearly_distinct()) return {Kind::text};
    if (name == Name::unit && pattern.labels > 2) return of_named_units(pattern);
    if (2 * pattern.labels > pattern.rows && pattern.labels > rows_to_show_codes)
      return {Kind::text};
    if (pattern.fewest_own() >= several) return {Kind::unit, Sign::clusters, pattern};
    const bool is_in_doubt = pattern.fewest_own() == several - 1 && is_one_table_;
    return {Kind::category, is_in_doubt ? Sign::doubt : Sign::none, pattern};
  }

  static Finding of_named_units(const Pattern& pattern) {
    return {Kind::unit, pattern.crossing > 0 ? Sign::doubt : Sign::clusters, pattern};
  }

  // Whole numbers under the name of a unit or an index.
  [[nodiscard]] Finding of_codes(const Variable& variable, const Column& column, Name name) const {
    const Levels levels(variable, sources_);
    const Pattern pattern(levels);
    const bool is_bare_counter = !is_one_table_ && column.name.size() <= 2 && counts_rows(column);
    if (pattern.is_paired() && name == Name::unit && !is_bare_counter && !has_weights_)
      return {Kind::unit, Sign::pairs, pattern};
    const auto has_no_repeat = [&](int side) {
      return variable.columns[side] != nullptr &&
             std::ranges::all_of(levels.counts, [&](const Levels::Count& count) {
               const Index in_last = count.last_source == side ? count.in_last : 0;
               return (side == 0 && count.last_source == 1 ? count.rows - count.in_last
                                                           : in_last) <= 1;
             });
    };
    // What is a row index in one file is one in the other, even if it repeats there.
    if (pattern.is_nearly_distinct() ||
        (!is_one_table_ && pattern.crossing > 0 && (has_no_repeat(0) || has_no_repeat(1))))
      return {Kind::index};
    // Zero is the commonest number of children or of stays in hospital, and never the commonest
    // code.
    const bool is_count =
        std::ranges::count(column.numbers, 0) * pattern.labels > 2 * column.number_count;
    return name == Name::index || pattern.labels <= 2 || is_count ? Finding()
                                                                  : of_named_units(pattern);
  }

  // Whole numbers under any other name.
  [[nodiscard]] Finding of_numbers(const Variable& variable, const Column& column) const {
    const auto is_short = [](const Source& own) {
      return std::ssize(own.rows) < rows_to_show_codes;
    };
    if (!is_one_table_ || has_weights_ || sources_.size() < 2 ||
        std::ranges::any_of(sources_, is_short))
      return {};
    if (counts_rows(column)) return {.kind = Kind::index, .is_guess = true};
    if (const Pattern head(Levels(variable, sources_, first_look));
        head.repeats && head.crossing > 0)
      return {};
    const Levels levels(variable, sources_);
    const Pattern pattern(levels);
    if (!pattern.repeats && 10 * pattern.matched_rows >= 9 * pattern.rows)
      return {Kind::unit, Sign::pairs, pattern, true};
    if (pattern.labels > 1 && pattern.is_one_a_group)
      return {.kind = Kind::description, .is_guess = true};
    if (pattern.fewest_own() < several || 3 * pattern.labels > pattern.rows) return {};
    // A measurement may set the groups apart, but its values would not alternate between them.
    std::vector<std::pair<double, Index>> values;
    for (Index k = 0; k < levels.size(); ++k)
      values.emplace_back(column.numbers[levels.examples[k].second], levels.counts[k].last_source);
    std::ranges::sort(values);
    const auto in_one_group = [](const auto& a, const auto& b) { return a.second == b.second; };
    if (std::unique(values.begin(), values.end(), in_one_group) - values.begin() >
        std::ssize(sources_))
      return {Kind::unit, Sign::clusters, pattern, true};
    // Nor would its rows stand together, unless the table were sorted by it.
    Index runs = 0;
    for (std::vector<std::int32_t> codes : levels.codes)
      runs += std::unique(codes.begin(), codes.end()) - codes.begin();
    return {Kind::measurement, runs == pattern.labels ? Sign::doubt : Sign::none, pattern};
  }

  std::span<const Source> sources_;
  bool is_one_table_;
  bool has_weights_;
};

// In a table of counts, no two rows of a group agree in all the other columns.
void refuse_unnamed_counts(std::span<const Source> sources,
                           const std::vector<Variable>& variables) {
  static const std::set<std::string> names{"count", "counts", "freq", "frequency", "n"};
  const auto is_used = [](const Variable& own) {
    return own.left_out.empty() && own.columns[0] != nullptr && own.columns[1] != nullptr &&
           (own.kind == Kind::category || own.kind == Kind::text || own.kind == Kind::unit ||
            (own.kind == Kind::measurement && is_whole(*own.columns[0])));
  };
  const auto counts = std::ranges::find_if(variables, [&](const Variable& own) {
    return names.contains(folded(own.name)) && own.kind == Kind::measurement && !own.is_named &&
           is_used(own);
  });
  if (counts == variables.end()) return;
  std::vector<std::vector<std::int32_t>> cells(sources[0].rows.size());
  for (const Variable& variable : variables) {
    if (&variable == &*counts || !is_used(variable)) continue;
    // Rows with names or codes of their own are individuals, unless the names are the same cells in
    // both groups.
    const Levels levels(variable, sources);
    if (variable.kind != Kind::category && variable.kind != Kind::measurement &&
        !Pattern(levels).is_paired())
      return;
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i].push_back(levels.codes[0][i]);
  }
  std::ranges::sort(cells);
  require(cells.size() < 2 || std::ranges::adjacent_find(cells) != cells.end(),
          "column {0} may count how often each row occurs; give --weights {0} if so, or else name "
          "it in --columns",
          printable(counts->name));
}

ShownDesign design_of(const Variable& variable, const Finding& finding) {
  const std::string name = printable(variable.name);
  const Pattern& pattern = finding.pattern;
  if (finding.sign == Sign::doubt && pattern.crossing > 0) {
    return {.doubt = fmt::format(
                "column {0} looks like a unit, and its {1} values repeat in the groups. Give "
                "--cluster {0} to generalise "
                "to others like them, --strata {0} to compare within these, or --independent",
                name, pattern.labels)};
  }
  if (finding.sign == Sign::doubt) {
    return {.doubt = fmt::format("the {1} values of column {0} never cross the groups, so they may "
                                 "be units. Give --cluster {0} if they "
                                 "are, or else --independent",
                                 name, pattern.labels)};
  }
  const std::string& column = variable.columns[0]->name;
  if (finding.sign == Sign::clusters)
    return {DesignOptions{.cluster = column}, "values that never cross the groups"};
  return {pattern.repeats ? DesignOptions{.cluster = column} : DesignOptions{.paired = column},
          "values that mostly occur once in each group"};
}

}  // namespace

bool is_numeric(const Table& table, const Column& column) {
  if (column.number_count == 0 || column.is_text() || column.type != Column::Type::plain)
    return false;
  const Source source = Source::whole(table);
  return Rules({&source, 1}, {}).of({{&column, &column}}).kind == Kind::measurement;
}

ShownDesign decide_kinds(std::span<const Source> sources, const Selection& selection,
                         std::vector<Variable>& variables) {
  const Rules rules(sources, selection);
  std::vector<Finding> findings(variables.size());
  parallel_for(std::ssize(variables), [&](Index j) { findings[j] = rules.of(variables[j]); });
  const auto any = [&](auto test) { return std::ranges::any_of(findings, test); };
  // A guess never takes the last measurement, and gives way to a unit that a name or words show.
  const bool has_measurement =
      any([](const Finding& own) { return own.kind == Kind::measurement; });
  const bool has_unit =
      any([](const Finding& own) { return own.kind == Kind::unit && !own.is_guess; });
  const bool has_dates = any([](const Finding& own) { return own.kind == Kind::time; });
  std::optional<std::size_t> best;
  for (std::size_t j = 0; j < variables.size(); ++j) {
    Finding& finding = findings[j];
    Variable& variable = variables[j];
    if (finding.is_guess && (!has_measurement || (has_unit && finding.kind == Kind::unit)))
      finding = {};
    if (finding.kind == Kind::text && !has_measurement && !selection.weights.empty())
      finding.kind = Kind::category;
    if (has_dates && !variable.is_named && meaning_of(variable.name) == Name::part_of_date)
      finding = {Kind::time};
    variable.kind = finding.kind;
    if (finding.sign == Sign::none || variable.columns[0] == nullptr ||
        variable.columns[1] == nullptr)
      continue;
    // Of several clusterings the coarsest is the safest, and of doubts the finest is the likeliest
    // unit.
    const auto claim = [](const Finding& own) {
      return std::pair(own.sign,
                       own.sign == Sign::clusters ? -own.pattern.labels : own.pattern.labels);
    };
    if (!best || claim(finding) > claim(findings[*best])) best = j;
  }
  if (selection.weights.empty()) refuse_unnamed_counts(sources, variables);
  if (!best) return {};
  ShownDesign shown = design_of(variables[*best], findings[*best]);
  for (std::size_t j = 0; j < variables.size() && !shown.doubt.empty(); ++j) {
    if (j != *best && findings[j].sign == Sign::doubt)
      shown.doubt += fmt::format(". Column {} may be a unit too", printable(variables[j].name));
  }
  return shown;
}

}  // namespace pwinfer
