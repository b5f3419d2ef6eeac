#include "core/text.hpp"

#include <fmt/format.h>

#include <utf8proc.h>

#include <algorithm>
#include <memory>

namespace pwinfer {
namespace {

std::optional<std::string> mapped(std::string_view text, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::nullopt : std::optional(std::string(bytes, bytes + size));
}

}  // namespace

std::optional<std::string> composed(std::string_view text) { return mapped(text, 0); }

std::string folded(std::string_view text) {
  return mapped(text, UTF8PROC_CASEFOLD).value_or(std::string(text));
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
