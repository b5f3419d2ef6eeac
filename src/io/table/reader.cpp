#include "io/table/reader.hpp"

#include <algorithm>
#include <cmath>

#include "core/memory.hpp"
#include "core/require.hpp"
#include "io/table/column_builder.hpp"
#include "io/table/layout.hpp"
#include "io/table/records.hpp"

namespace pwinfer {
namespace {

// A line ends in a line feed, a carriage return or both. Byte-wide counters let the compiler fill
// its vectors.
std::size_t count_lines(std::string_view text) {
  constexpr std::size_t run = 240;
  std::size_t lines = 1;
  for (std::size_t first = 1; first < text.size(); first += run) {
    std::uint8_t ends = 0;
    for (std::size_t i = first; i < std::min(first + run, text.size()); ++i) {
      ends += static_cast<int>(text[i - 1] == '\n') |
              (static_cast<int>(text[i - 1] == '\r') & static_cast<int>(text[i] != '\n'));
    }
    lines += ends;
  }
  return lines;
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

void read_rows(const TextFile& file, const Layout& layout, Decimal decimal, Table& table,
               std::vector<ColumnBuilder>& builders) {
  RecordReader reader(file, layout.separator);
  for (Index i = 0; i < layout.title_records + (layout.has_header ? 1 : 0); ++i) reader.next();
  const std::size_t width = builders.size();
  while (reader.next()) {
    const auto cells = reader.cells();
    if (cells.size() != width) check_width(cells, layout, table, reader.line());
    table.lines.push_back(reader.line());
    for (std::size_t j = 0; j < width; ++j)
      builders[j].add(j < cells.size() ? cells[j] : "", decimal, reader.line());
  }
}

}  // namespace

Table parse_table(const TextFile& file, const TableFormat& format) {
  const std::size_t lines = count_lines(file.text);
  require(lines <= limits::points, "{} has more than the limit of {} lines", file.name,
          limits::points);
  const Layout layout = detect_layout(file, format);
  Table table{file.name, layout.has_header, layout.title_records, {}, {}};
  // A row has a separator or a line end for each cell, apart from unnamed ones at its end.
  const auto named = std::ranges::count_if(layout.names, std::not_fn(&std::string::empty));
  const auto most_rows =
      static_cast<Index>(std::min(lines, file.text.size() / std::max<Index>(named, 1) + 1));
  const Index width = std::ssize(layout.names);
  require_memory(static_cast<double>(8 * (width + 1) * most_rows + std::ssize(file.text)),
                 file.name, "use a sample of its rows");
  Matrix& storage =
      *table.storage.emplace_back(std::make_shared<Matrix>(large_matrix(most_rows, width)));
  table.lines.reserve(most_rows);
  std::vector<ColumnBuilder> builders;
  builders.reserve(width);
  for (Index j = 0; j < width; ++j) builders.emplace_back(layout.names[j], storage.col(j).data());

  read_rows(file, layout, format.decimal, table, builders);
  require(table.rows() > 0, "{} has no rows of numbers", file.name);
  for (ColumnBuilder& builder : builders) builder.finish();
  settle_decimal_marks(builders, file.name, layout.separator);
  for (ColumnBuilder& builder : builders) table.columns.push_back(std::move(builder.column));
  return table;
}

}  // namespace pwinfer
