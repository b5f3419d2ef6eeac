#include "core/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pwinfer {

std::string folded(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::string printable(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 80);
  // Cut between UTF-8 characters.
  while (length > 0 && length < text.size() &&
         (static_cast<unsigned char>(text[length]) >> 6U) == 2) {
    --length;
  }
  std::string result(text.substr(0, length));
  std::ranges::replace_if(
      result, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return length < text.size() ? result + "..." : result;
}

std::string listed(std::span<const std::string> items) {
  constexpr std::size_t most = 30;
  std::string list;
  for (const std::string& item : items.first(std::min(items.size(), most))) {
    list += (list.empty() ? "" : ", ") + item;
  }
  return items.size() > most ? fmt::format("{} and {} more", list, items.size() - most) : list;
}

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace pwinfer
