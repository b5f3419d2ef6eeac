#include "data/column_builder.hpp"

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "core/text.hpp"
#include "data/dates.hpp"

namespace pwinfer {

ColumnBuilder::ColumnBuilder(const std::string& table, const std::string& name,
                             std::span<double> storage, bool has_labels)
    : table_(table), column_{checked(name, 0)}, storage_(storage), has_labels_(has_labels) {}

std::string ColumnBuilder::checked(std::string_view text, Index line) const {
  if (auto valid = composed(text)) return std::move(*valid);
  refuse("{}, {}: the text is not UTF-8; give the file's --encoding, such as latin1", table_,
         line == 0 ? "in the header" : fmt::format("line {}", line));
}

inline void ColumnBuilder::note(const ParsedCell& cell, std::string_view text, Index line) {
  Sighting& first = sightings_[static_cast<int>(cell.notation)];
  if (first.line == 0) first = {line, printable(text)};
  if (cell.sign == sign_ || !cell.is_number() || cell.value == 0) return;
  if (!sign_) {
    sign_ = cell.sign;
  } else if (column_.doubt.empty()) {
    column_.doubt = fmt::format(
        "{}, line {}: '{}' in column {} has another currency or percent sign than the rows above",
        table_, line, printable(text), printable(column_.name));
  }
}

void ColumnBuilder::add_entry(std::string_view text, Decimal decimal, Index line) {
  const std::size_t number = entries_.size();
  const ParsedCell cell = parse_cell(text, decimal);
  note(cell, text, line);
  entries_.push_back(
      {cell.value, static_cast<std::uint32_t>(number + 1), cell.notation == Notation::word});
  if (std::ranges::none_of(text, [](unsigned char c) { return c > 127; })) return;
  entries_[number].code = dictionary_.number_of(checked(text, line)) + 1;
  if (entries_[number].code > entries_.size()) entries_.push_back(entries_[number]);
}

// A column of words thus never touches its storage.
inline void ColumnBuilder::store(double value) {
  if (!std::isnan(value)) {
    while (stored_ < rows_) storage_[stored_++] = NAN;
    storage_[stored_++] = value;
    ++column_.number_count;
  }
  ++rows_;
}

// Among words, looking a cell up is faster than trying it as a number.
void ColumnBuilder::add(std::string_view text, Decimal decimal, Index line) {
  if (!has_labels_ && column_.word_count <= column_.number_count) {
    const ParsedCell cell = parse_cell(text, decimal);
    if (cell.notation != Notation::word) {
      note(cell, text, line);
      store(cell.value);
      return;
    }
  }
  const std::uint32_t number = dictionary_.number_of(text);
  if (number == entries_.size()) add_entry(text, decimal, line);
  const Entry& entry = entries_[number];
  room_for(column_.codes, std::ssize(storage_))[rows_] = entry.code;
  store(entry.value);
  column_.word_count += static_cast<Index>(entry.is_word);
}

// Dates become numbers, if the column is mostly dates. Other words stay, such as a footer.
void ColumnBuilder::read_dates() {
  if (!column_.is_text()) return;
  const std::optional<Dates> dates = parse_dates(column_.spellings, column_.is_word);
  if (!dates) return;
  column_.type = Column::Type::time;
  while (stored_ < rows_) storage_[stored_++] = NAN;
  for (Index i = 0; i < rows_; ++i) {
    if (column_.word(i) == nullptr || std::isnan(storage_[i] = dates->days[column_.codes[i] - 1]))
      continue;
    --column_.word_count;
    ++column_.number_count;
  }
  for (std::size_t k = 0; k < dates->days.size(); ++k) {
    if (!std::isnan(dates->days[k])) column_.is_word[k] = 0;
  }
  if (dates->is_in_doubt)
    column_.doubt = fmt::format(
        "{}: in column {} the day or the month could come first; write dates as in 2024-01-31",
        table_, printable(column_.name));
}

std::vector<Column> finish_columns(std::vector<ColumnBuilder>& builders, char separator) {
  const auto anywhere = [&](Notation notation) {
    return std::ranges::any_of(builders, [&](const ColumnBuilder& builder) {
      return !builder.column_.is_text() && builder.seen(notation) != nullptr;
    });
  };
  const bool points = anywhere(Notation::point);
  const bool commas = anywhere(Notation::comma);
  const bool commas_are_decimal =
      !points && (commas || (separator == ';' && !anywhere(Notation::maybe_point)));
  std::vector<Column> columns;
  std::span<double> blanks;  // which all columns with no number share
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
    Column& column = builder.column_;
    if (doubtful != nullptr) {
      column.doubt = fmt::format(
          "{}, line {}: the decimal mark of '{}' in column {} is in doubt; give --decimal point or "
          "--decimal comma",
          builder.table_, doubtful->line, doubtful->text, printable(column.name));
    }
    if (!column.codes.empty()) column.codes.resize(builder.rows_);
    column.sign = builder.sign_.value_or("");
    column.spellings = std::move(builder.dictionary_.texts);
    for (const ColumnBuilder::Entry& entry : builder.entries_)
      column.is_word.push_back(static_cast<char>(entry.is_word));
    builder.read_dates();
    const std::span own = builder.storage_.first(builder.rows_);
    const bool is_blank = column.number_count == 0;
    if (!is_blank || blanks.empty()) std::ranges::fill(own.subspan(builder.stored_), NAN);
    if (is_blank && blanks.empty()) blanks = own;
    column.numbers = is_blank ? blanks : own;
    columns.push_back(std::move(column));
  }
  return columns;
}

}  // namespace pwinfer
