#include "io/table/table.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/require.hpp"
#include "io/table/cell.hpp"
#include "io/table/layout.hpp"
#include "io/table/records.hpp"

namespace pwinfer {
namespace {

// The first cell in a notation.
struct Sighting {
  Index line = 0;
  std::string text;
};

class ColumnBuilder {
 public:
  void add(std::string_view text, Decimal decimal, Index line) {
    const ParsedCell cell = parse_cell(text, decimal);
    Sighting& first = sightings_[static_cast<int>(cell.notation)];
    if (first.line == 0) first = {line, printable(text)};
    column.number_count += static_cast<Index>(cell.is_number());
    column.numbers.push_back(cell.value);
    if (cell.notation == Notation::word) {
      const auto [entry, is_new] = codes_.try_emplace(std::string(text), codes_.size() + 1);
      if (is_new) column.words.emplace_back(text);
      column.codes.resize(column.numbers.size());
      column.codes.back() = entry->second;
      ++column.word_count;
    }
  }

  [[nodiscard]] const Sighting* seen(Notation notation) const {
    const Sighting& first = sightings_[static_cast<int>(notation)];
    return first.line > 0 ? &first : nullptr;
  }

  Column column;

 private:
  std::array<Sighting, 7> sightings_;
  std::unordered_map<std::string, std::uint32_t> codes_;
};

// A mark that could group thousands is decimal if the rest of the file agrees.
void settle_decimal_marks(std::vector<ColumnBuilder>& builders, const std::string& file,
                          char separator) {
  const auto anywhere = [&](Notation notation) {
    return std::ranges::any_of(builders, [&](const ColumnBuilder& builder) {
      return !builder.column.is_text() && builder.seen(notation) != nullptr;
    });
  };
  const bool points = anywhere(Notation::point);
  const bool commas = anywhere(Notation::comma);
  const bool commas_are_decimal =
      !points && (commas || (separator == ';' && !anywhere(Notation::maybe_point)));
  for (ColumnBuilder& builder : builders) {
    const Sighting* doubtful = nullptr;
    if (builder.seen(Notation::comma) != nullptr) {
      doubtful = builder.seen(Notation::point);
    } else if (!commas_are_decimal) {
      doubtful = builder.seen(Notation::maybe_comma);
    }
    // Where semicolons separate, or 1.200 stands beside 950, a point may well group thousands.
    const bool may_group =
        !points &&
        (separator == ';' || (separator != ',' && builder.seen(Notation::whole) != nullptr));
    if (doubtful == nullptr && (commas || may_group) && builder.seen(Notation::point) == nullptr) {
      doubtful = builder.seen(Notation::maybe_point);
    }
    if (doubtful == nullptr) continue;
    builder.column.doubt = fmt::format(
        "{}, line {}: the decimal mark of '{}' in column {} is in doubt; give --decimal point or "
        "--decimal comma",
        file, doubtful->line, doubtful->text, printable(builder.column.name));
  }
}

// Byte-wide counters let the compiler fill its vectors.
std::size_t count_lines(std::string_view text) {
  constexpr std::size_t run = 240;
  std::array<std::size_t, 2> ends{};
  for (std::size_t i = 0; i < text.size(); i += run) {
    std::uint8_t feeds = 0;
    std::uint8_t returns = 0;
    for (const char c : text.substr(i, run)) {
      feeds += static_cast<std::uint8_t>(c == '\n');
      returns += static_cast<std::uint8_t>(c == '\r');
    }
    ends = {ends[0] + feeds, ends[1] + returns};
  }
  return std::max(ends[0], ends[1]) + static_cast<std::size_t>(!text.ends_with('\n'));
}

// Separators at the ends of some lines are harmless. Any other difference loses or shifts a cell.
void check_width(std::span<const std::string_view> cells, const Layout& layout, const Table& table,
                 Index line) {
  const std::size_t width = layout.names.size();
  const bool fits =
      cells.size() >= width
          ? std::ranges::all_of(cells.subspan(width), &std::string_view::empty)
          : std::ranges::all_of(std::span(layout.names).subspan(cells.size()), &std::string::empty);
  require(fits, "{}, line {}: {} cells, but the table has {} columns", table.name, line,
          cells.size(), width);
}

}  // namespace

Table parse_table(const TextFile& file, const TableFormat& format) {
  const std::size_t lines = count_lines(file.text);
  require(lines <= limits::points, "{} has more than the limit of {} lines", file.name,
          limits::points);
  const Layout layout = detect_layout(file, format);
  Table table{file.name, layout.has_header, layout.title_records, {}, {}};
  std::vector<ColumnBuilder> builders(layout.names.size());
  for (std::size_t j = 0; j < builders.size(); ++j) builders[j].column.name = layout.names[j];

  // Growing would copy every column several times. The bound guards against files of blank lines.
  const std::size_t most_rows = std::min(lines, file.text.size() / builders.size() + 1);
  table.lines.reserve(most_rows);
  for (ColumnBuilder& builder : builders) builder.column.numbers.reserve(most_rows);

  RecordReader reader(file, layout.separator);
  for (Index i = 0; i < layout.title_records + (layout.has_header ? 1 : 0); ++i) reader.next();
  while (reader.next()) {
    const auto cells = reader.cells();
    if (cells.size() != builders.size()) check_width(cells, layout, table, reader.line());
    for (std::size_t j = 0; j < builders.size(); ++j) {
      builders[j].add(j < cells.size() ? cells[j] : "", format.decimal, reader.line());
    }
    table.lines.push_back(reader.line());
  }
  require(table.rows() > 0, "{} has no rows of numbers", file.name);

  settle_decimal_marks(builders, file.name, layout.separator);
  for (ColumnBuilder& builder : builders) {
    if (builder.column.word_count > 0) builder.column.codes.resize(table.rows());
    table.columns.push_back(std::move(builder.column));
  }
  return table;
}

const Column* Table::find(std::string_view column) const {
  for (const bool exactly : {true, false}) {
    const Column* found = nullptr;
    for (const Column& candidate : columns) {
      if (exactly ? candidate.name != column : folded(candidate.name) != folded(column)) continue;
      require(found == nullptr, "{} has two columns named '{}'", name, printable(column));
      found = &candidate;
    }
    if (found != nullptr) return found;
  }
  return nullptr;
}

const Column& Table::at(std::string_view column) const {
  if (const Column* found = find(column)) return *found;
  std::vector<std::string> all;
  for (const Column& other : columns) all.push_back(printable(other.name));
  refuse("{} has no column '{}'; its columns are {}", name, printable(column), listed(all));
}

double Table::number(const Column& column, Index row) const {
  require(column.doubt.empty(), "{}", column.doubt);
  const double value = column.numbers[row];
  if (std::abs(value) <= limits::coordinate) return value;
  if (const std::string* word = column.word(row)) {
    refuse("{}, line {}: '{}' in column {} is not a number", name, lines[row], printable(*word),
           printable(column.name));
  }
  if (std::isnan(value)) return value;
  refuse("{}, line {}: column {} has a value that is infinite or larger than {}", name, lines[row],
         printable(column.name), limits::coordinate);
}

std::string listed(std::span<const std::string> items) {
  constexpr std::size_t most = 30;
  std::string list;
  for (const std::string& item : items.first(std::min(items.size(), most))) {
    list += (list.empty() ? "" : ", ") + item;
  }
  return items.size() > most ? fmt::format("{} and {} more", list, items.size() - most) : list;
}

}  // namespace pwinfer
