#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <string_view>

#include "pwinfer/distance.hpp"
#include "pwinfer/error.hpp"

namespace pwinfer {

/// What users write for each value of an enumeration, in its order.
template <class Enum>
constexpr auto names = nullptr;

template <>
inline constexpr auto names<DistanceName> =
    std::array{"sliced", "iprw", "max-sliced", "prw", "wasserstein"};

template <class Enum>
std::string name_of(Enum value) {
  return names<Enum>[static_cast<std::size_t>(value)];
}

template <class Enum>
std::string all_names() {
  std::string list;
  for (const char* name : names<Enum>) list += (list.empty() ? "" : ", ") + std::string(name);
  return list;
}

template <class Enum>
Enum named(std::string_view name) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  for (std::size_t i = 0; i < names<Enum>.size(); ++i) {
    if (std::ranges::equal(name, std::string_view(names<Enum>[i]), {}, lower))
      return static_cast<Enum>(i);
  }
  throw InputError("'" + std::string(name) + "' is not one of " + all_names<Enum>());
}

}  // namespace pwinfer
