#pragma once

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
  std::string name;
  std::span<const double> numbers;   ///< NaN for a missing value or a word
  std::vector<std::uint32_t> codes;  ///< empty if there is no word, else 1 + its index, or 0
  std::vector<std::string> words;
  Index number_count = 0;
  Index word_count = 0;
  std::string doubt;  ///< why its numbers cannot be trusted; an error only if they are used

  /// The word in that row, or null.
  [[nodiscard]] const std::string* word(Index row) const {
    return codes.empty() || codes[row] == 0 ? nullptr : &words[codes[row] - 1];
  }

  /// Whether it is mostly words. A few numbers among them do not make it a coordinate.
  [[nodiscard]] bool is_text() const { return word_count > 9 * number_count; }
};

/// A file's table, or a data frame.
struct Table {
  std::string name;
  bool has_header = true;
  Index title_lines = 0;
  std::vector<Column> columns;
  std::vector<Index> lines;                      ///< of each row in the file, or else from 1
  std::vector<std::shared_ptr<Matrix>> storage;  ///< the numbers, unless they are the caller's

  [[nodiscard]] Index rows() const { return std::ssize(lines); }

  /// Adds a column that is read where it lies. NaN is a missing value.
  void add_numbers(std::string column, std::span<const double> numbers);
  /// Adds a column of indices into `labels`, with -1 for a missing value. A label that is a number
  /// counts as one.
  void add_labels(std::string column, std::span<const double> indices,
                  std::vector<std::string> labels);

  /// A copy of those columns in those rows.
  [[nodiscard]] Table part(std::span<const std::string> wanted, std::span<const Index> kept) const;

  /// The column of that name, in any letter case if none matches exactly; or null.
  [[nodiscard]] const Column* find(std::string_view column) const;
  /// The same, or an error that lists the columns.
  [[nodiscard]] const Column& at(std::string_view column) const;

  /// The number in that row, or NaN if it is missing. Anything else is an error with its line.
  [[nodiscard]] double number(const Column& column, Index row) const;
};

}  // namespace pwinfer
