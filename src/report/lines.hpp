// What the parts of a report share.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/text.hpp"
#include "pwinfer/description.hpp"

namespace pwinfer::report {

using Parts = std::vector<std::string>;

// A few significant digits, with no exponent at everyday sizes.
inline std::string rounded(const Item& item, int digits = 4) {
  const double number = item.as<double>();
  const bool is_long = std::abs(number) >= std::pow(10, digits - 1) && std::abs(number) < 1e9;
  return is_long ? fmt::format("{:.0f}", number) : fmt::format("{:.{}g}", number, digits);
}

inline std::string line(std::string_view label, const std::string& text) {
  return fmt::format("{:<11}{}\n", label, text);
}

inline std::string in_brackets(const Parts& parts, std::string_view separator) {
  return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, separator));
}

inline Parts column_names(const Description& result) {
  Parts names;
  for (const Item& name : result["columns"].as<List>())
    names.push_back(printable(name.as<std::string>()));
  return names;
}

/// Such as "sliced W2".
inline std::string distance_name(const Description& result) {
  Parts details;
  if (const Index k = result["k"].as<Index>(); k > 1) details.push_back(fmt::format("k = {}", k));
  if (const double lambda = result["lambda"].as<double>(); lambda > 0)
    details.push_back(fmt::format("lambda = {}", lambda));
  return fmt::format("{} W{}{}", result["distance"].as<std::string>(), result["p"].as<double>(),
                     in_brackets(details, ", "));
}

inline bool has_many(const Description& result) { return result["pairs"] || result["each"]; }

/// The answers for over two groups, or for subsets.
std::string many_lines(const Description& result);

/// Which rows and columns were used, in which design, and which were not.
std::string data_lines(const Description& result);

}  // namespace pwinfer::report
