#include "io/table/column_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace pwinfer {

void ColumnBuilder::add(std::string_view text, Decimal decimal, Index line) {
  const ParsedCell cell = parse_cell(text, decimal);
  Sighting& first = sightings_[static_cast<int>(cell.notation)];
  if (first.line == 0) first = {line, printable(text)};
  storage_[rows_++] = cell.value;
  missing_ += static_cast<Index>(cell.notation == Notation::missing);
  if (cell.notation == Notation::word) {
    const auto [entry, is_new] = codes_.try_emplace(std::string(text), codes_.size() + 1);
    if (is_new) column.words.emplace_back(text);
    column.codes.resize(rows_);
    column.codes.back() = entry->second;
    ++column.word_count;
  }
}

void ColumnBuilder::finish() {
  column.numbers = {storage_, static_cast<std::size_t>(rows_)};
  column.number_count = rows_ - missing_ - column.word_count;
  if (column.word_count > 0) column.codes.resize(rows_);
}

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
    const ColumnBuilder::Sighting* doubtful = nullptr;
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

}  // namespace pwinfer
