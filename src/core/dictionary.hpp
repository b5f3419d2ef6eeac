#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/buffer.hpp"

namespace pwinfer {

/// Numbers distinct texts in the order in which they come. The standard map would allocate for
/// each, and a table may hold millions.
class Dictionary {
 public:
  /// A new text gets the next number.
  std::uint32_t number_of(std::string_view text) {
    if (2 * texts.size() >= slots_.size()) grow();
    const std::uint64_t key = key_of(text);
    for (std::size_t i = place_of(key);; i = (i + 1) & (slots_.size() - 1)) {
      Slot& slot = slots_[i];
      if (slot.key == key && slot.size == text.size() && slot.end != 0 &&
          (text.size() <= word || texts[slot.end - 1] == text))
        return slot.end - 1;
      if (slot.end != 0) continue;
      texts.emplace_back(text);
      slot = {key, static_cast<std::uint32_t>(text.size()),
              static_cast<std::uint32_t>(texts.size())};
      return slot.end - 1;
    }
  }

  /// Says that this text will soon be looked up. A long list's slots are not in the cache.
  void expect(std::string_view text) const {
    constexpr std::size_t cached = 1 << 14;
    if (slots_.size() > cached) __builtin_prefetch(&slots_[place_of(key_of(text))]);
  }

  std::vector<std::string> texts;

 private:
  static constexpr std::size_t word = sizeof(std::uint64_t);

  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t size = 0;
    std::uint32_t end = 0;  // 1 + its number, or 0 if it is free
  };

  // With its size, this is the whole of a short text.
  static std::uint64_t key_of(std::string_view text) {
    if (text.size() > word) return std::hash<std::string_view>()(text);
    const auto bytes = [&](std::size_t at, std::size_t count) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &text[at], count);
      return bits;
    };
    if (text.size() >= 4) return bytes(0, 4) << 32U ^ bytes(text.size() - 4, 4);
    return text.empty()
               ? 0
               : bytes(0, 1) << 16U ^ bytes(text.size() / 2, 1) << 8U ^ bytes(text.size() - 1, 1);
  }

  [[nodiscard]] std::size_t place_of(std::uint64_t key) const {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    return (key ^ key >> 32U) * golden_ratio >> shift_;
  }

  void grow() {
    std::vector<Slot> before = std::exchange(slots_, {});
    const std::size_t size = std::max<std::size_t>(2 * before.size(), 256);
    texts.reserve(size / 2);
    prepare_pages(texts.data(), size / 2 * sizeof(std::string));
    room_for(slots_, static_cast<std::ptrdiff_t>(size));
    shift_ = std::countl_zero(std::uint64_t{size}) + 1;
    for (const Slot& slot : before) {
      if (slot.end == 0) continue;
      std::size_t i = place_of(slot.key);
      while (slots_[i].end != 0) i = (i + 1) & (size - 1);
      slots_[i] = slot;
    }
  }

  std::vector<Slot> slots_;
  int shift_ = 0;
};

}  // namespace pwinfer
