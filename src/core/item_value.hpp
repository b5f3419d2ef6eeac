#pragma once

#include "pwinfer/description.hpp"
#include "pwinfer/record.hpp"

namespace pwinfer {

/// A number or a text as a record holds it. Null becomes empty text.
inline Value value_of(const Item& item) {
  if (const auto* whole = std::get_if<Index>(&item)) return *whole;
  if (const auto* real = std::get_if<double>(&item)) return *real;
  return item ? item.as<std::string>() : "";
}

}  // namespace pwinfer
