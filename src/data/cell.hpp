#pragma once

#include <string_view>

#include "pwinfer/table.hpp"

namespace pwinfer {

/// How a cell is written.
enum class Notation {
  missing,
  word,
  whole,        ///< a number with no decimal mark
  point,        ///< 1.5 or 1,234.5
  comma,        ///< 1,5 or 1.234,5
  maybe_point,  ///< 1.234, which could be 1234
  maybe_comma,  ///< 1,234, likewise
};

struct ParsedCell {
  Notation notation;
  double value;  ///< NaN unless it is a number. A doubtful mark is read as the decimal one.
  std::string_view sign;  ///< of a currency, or "%"

  [[nodiscard]] bool is_number() const { return notation >= Notation::whole; }
};

/// Whether it reads like a remark under a table, rather than a label.
bool is_remark(std::string_view text);

ParsedCell parse_cell(std::string_view text, Decimal decimal = Decimal::automatic);

}  // namespace pwinfer
