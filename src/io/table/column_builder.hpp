#pragma once

#include <unordered_map>

#include "data/cell.hpp"
#include "pwinfer/table.hpp"

namespace pwinfer {

/// Fills a column, and remembers how its cells were written.
class ColumnBuilder {
 public:
  /// The first cell in a notation.
  struct Sighting {
    Index line = 0;
    std::string text;
  };

  /// `storage` must have room for every row.
  ColumnBuilder(std::string name, double* storage) : column{std::move(name)}, storage_(storage) {}

  void add(std::string_view text, Decimal decimal, Index line);

  /// Completes the column.
  void finish();

  [[nodiscard]] const Sighting* seen(Notation notation) const {
    const Sighting& first = sightings_[static_cast<int>(notation)];
    return first.line > 0 ? &first : nullptr;
  }

  Column column;

 private:
  double* storage_;
  Index rows_ = 0;
  Index missing_ = 0;
  std::array<Sighting, 7> sightings_;
  std::unordered_map<std::string, std::uint32_t> codes_;
};

/// A mark that could group thousands is decimal if the rest of the file agrees. Otherwise the
/// column gets a doubt.
void settle_decimal_marks(std::vector<ColumnBuilder>& builders, const std::string& file,
                          char separator);

}  // namespace pwinfer
