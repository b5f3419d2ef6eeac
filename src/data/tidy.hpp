#pragma once

#include "pwinfer/data.hpp"

namespace pwinfer {

/// Sets aside rows that are no observations, with a note for each kind: units or questions under
/// the header, summaries and remarks. Then applies the selection's missing codes and categories.
void tidy(Table& table, const Selection& selection, std::vector<std::string>& notes);

/// Throws an InputError if the column's extreme value looks like a code for missing.
void refuse_missing_codes(const Table& table, const Column& column);

}  // namespace pwinfer
