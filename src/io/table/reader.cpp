#include "io/table/reader.hpp"

#include <algorithm>
#include <cmath>

#include "core/memory.hpp"
#include "core/require.hpp"
#include "core/sort.hpp"
#include "core/text.hpp"
#include "data/column_builder.hpp"
#include "io/table/layout.hpp"
#include "io/table/records.hpp"

namespace pwinfer {
namespace {

constexpr std::size_t most_remarks = 50;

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
bool fits(std::span<const std::string_view> cells, const Layout& layout) {
  const std::size_t width = layout.names.size();
  return cells.size() >= width ? std::ranges::all_of(cells.subspan(width), &std::string_view::empty)
                               : std::ranges::all_of(std::span(layout.names).subspan(cells.size()),
                                                     &std::string::empty);
}

// A remark after the last row becomes a row with one cell, as a spreadsheet would have saved it.
void read_rows(const TextFile& file, const Layout& layout, Decimal decimal, Table& table,
               std::vector<ColumnBuilder>& builders) {
  RecordReader reader(file, layout.separator);
  for (Index i = 0; i < layout.title_records + (layout.has_header ? 1 : 0); ++i) reader.next();
  const std::size_t width = builders.size();
  std::string misfit;
  std::size_t remarks = 0;
  while (reader.next()) {
    auto cells = reader.cells();
    if (!misfit.empty() || (cells.size() != width && !fits(cells, layout))) {
      if (misfit.empty())
        misfit = fmt::format("{}, line {}: {}, but the table has {} columns", table.name,
                             reader.line(), counted(std::ssize(cells), "cell"), width);
      const auto is_number = [&](std::string_view cell) {
        return parse_cell(cell, decimal).is_number();
      };
      require(is_remark(cells[0]) && (cells.size() == 1 || !fits(cells, layout)) &&
                  std::ranges::count_if(cells, is_number) <= 1,
              "{}", misfit);
      require(++remarks <= most_remarks, "{}", misfit);
      cells = cells.first(1);
    }
    table.lines.push_back(reader.line());
    for (std::size_t j = 0; j < std::min(width, cells.size()); ++j) builders[j].expect(cells[j]);
    for (std::size_t j = 0; j < width; ++j)
      builders[j].add(j < cells.size() ? cells[j] : "", decimal, reader.line());
  }
}

}  // namespace

Table parse_table(const TextFile& file, const TableFormat& format,
                  const std::vector<std::string>& labels) {
  const std::size_t lines = count_lines(file.text);
  require(lines <= limits::points, "{} has more than the limit of {} lines", file.name,
          limits::points);
  const Layout layout = detect_layout(file, format);
  Table table{file.name, layout.has_header, layout.title_records};
  // A row has a separator or a line end for each cell, apart from unnamed ones at its end and
  // remarks.
  const auto named = std::ranges::count_if(layout.names, std::not_fn(&std::string::empty));
  const auto most_rows = static_cast<Index>(
      std::min(lines, file.text.size() / std::max<Index>(named, 1) + 1 + most_remarks));
  const Index width = std::ssize(layout.names);
  require_memory(static_cast<double>(8 * (width + 1) * most_rows + std::ssize(file.text)),
                 file.name, "use a sample of its rows");
  Matrix& storage =
      *table.storage.emplace_back(std::make_shared<Matrix>(large_matrix(most_rows, width)));
  table.lines.reserve(most_rows);
  std::vector<ColumnBuilder> builders;
  builders.reserve(width);
  for (Index j = 0; j < width; ++j) {
    builders.emplace_back(file.name, layout.names[j], column_of(storage, j),
                          std::ranges::any_of(labels, [&](const std::string& name) {
                            return !name.empty() && folded(layout.names[j]) == folded(name);
                          }));
  }

  read_rows(file, layout, format.decimal, table, builders);
  require(table.rows() > 0, "{} has no rows of numbers", file.name);
  table.columns = finish_columns(builders, layout.separator);
  return table;
}

}  // namespace pwinfer
