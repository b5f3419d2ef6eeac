#pragma once

#include <optional>

#include "core/dictionary.hpp"
#include "data/cell.hpp"

namespace pwinfer {

/// Fills a column from text, and remembers how its cells were written.
class ColumnBuilder {
 public:
  /// `storage` must have room for every row. A column of labels keeps its numbers' spellings too.
  ColumnBuilder(const std::string& table, const std::string& name, std::span<double> storage,
                bool has_labels);

  void expect(std::string_view text) const { dictionary_.expect(text); }
  void add(std::string_view text, Decimal decimal, Index line);

  /// Completes the columns of one table. A mark that could group thousands is decimal if the rest
  /// of the table agrees, and otherwise the column gets a doubt.
  friend std::vector<Column> finish_columns(std::vector<ColumnBuilder>& builders, char separator);

 private:
  // The first cell in a notation.
  struct Sighting {
    Index line = 0;
    std::string text;
  };
  struct Entry {
    double value;
    std::uint32_t code;  // of its composed form
    bool is_word;
  };

  [[nodiscard]] const Sighting* seen(Notation notation) const {
    const Sighting& first = sightings_[static_cast<int>(notation)];
    return first.line > 0 ? &first : nullptr;
  }
  [[nodiscard]] std::string checked(std::string_view text, Index line) const;
  void add_entry(std::string_view text, Decimal decimal, Index line);
  void note(const ParsedCell& cell, std::string_view text, Index line);
  void store(double value);
  void read_dates();

  const std::string& table_;
  Column column_;
  std::span<double> storage_;
  bool has_labels_;
  Index rows_ = 0;
  Index stored_ = 0;
  std::array<Sighting, 7> sightings_;
  std::optional<std::string_view> sign_;
  Dictionary dictionary_;
  std::vector<Entry> entries_;
};

}  // namespace pwinfer
