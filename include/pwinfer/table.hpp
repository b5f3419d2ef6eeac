#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "pwinfer/names.hpp"

namespace pwinfer {

enum class Decimal { automatic, point, comma };

template <>
inline constexpr auto names<Decimal> = std::array{"auto", "point", "comma"};

/// Each cell is a number, a word or missing.
struct Column {
  /// What its source or its spelling says of it. Times are numbers of days from 1970.
  enum class Type { plain, category, time };

  std::string name;
  std::span<const double> numbers;  ///< NaN for a missing value or a word
  /// 1 + the index of each cell's spelling, or 0. Every word has one. Empty if no cell does.
  std::vector<std::uint32_t> codes;
  std::vector<std::string> spellings;
  std::vector<char> is_word;  ///< for each of those
  Index number_count = 0;
  Index word_count = 0;
  Type type = Type::plain;
  std::string sign;   ///< of its currency, or "%"
  std::string doubt;  ///< why its numbers cannot be trusted; an error only if they are used

  [[nodiscard]] const std::string* spelling(Index row) const {
    return codes.empty() || codes[row] == 0 ? nullptr : &spellings[codes[row] - 1];
  }
  /// The word in that row, or null.
  [[nodiscard]] const std::string* word(Index row) const {
    return spelling(row) != nullptr && is_word[codes[row] - 1] != 0 ? spelling(row) : nullptr;
  }
  [[nodiscard]] bool is_missing(Index row) const {
    return std::isnan(numbers[row]) && word(row) == nullptr;
  }

  /// Whether it is mostly words. A few numbers among them do not make it a coordinate.
  [[nodiscard]] bool is_text() const { return word_count > 9 * number_count; }
};

/// A file's table, or a data frame.
struct Table {
  std::string name;
  bool has_header = true;
  Index title_lines = 0;
  bool is_array = false;  ///< whether it is plain numbers, in which nothing is a code
  std::vector<Column> columns;
  std::vector<Index> lines;                      ///< of each row in the file, or else from 1
  std::vector<std::shared_ptr<Matrix>> storage;  ///< the numbers, unless they are the caller's

  [[nodiscard]] Index rows() const { return std::ssize(lines); }

  /// Adds a column that is read where it lies. NaN is a missing value.
  void add_numbers(std::string column, std::span<const double> numbers);
  /// Adds a column of indices into `labels`, with -1 for a missing value. They are read as a file's
  /// cells are.
  void add_labels(std::string column, std::span<const double> indices,
                  const std::vector<std::string>& labels);

  /// Adds a copy of another table's column in those rows. `lines` must be set.
  void add_part(const Column& whole, std::span<const Index> kept);

  /// The column of that name, in any letter case if none matches exactly; or null.
  [[nodiscard]] const Column* find(std::string_view column) const;
  /// The same, or an error that lists the columns.
  [[nodiscard]] const Column& at(std::string_view column) const;

  /// The number in that row, or NaN if it is missing. Anything else is an error with its line.
  [[nodiscard]] double number(const Column& column, Index row) const;
};

}  // namespace pwinfer
