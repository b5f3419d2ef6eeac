#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pwinfer {

/// Numbers distinct texts in the order in which they come. The standard map would allocate for
/// each, and a table may hold millions.
class Dictionary {
 public:
  /// A new text gets the next number.
  std::uint32_t number_of(std::string_view text) {
    if (2 * texts.size() >= slots_.size()) grow();
    const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(text));
    for (std::size_t i = hash;; ++i) {
      Slot& slot = slots_[i & (slots_.size() - 1)];
      if (slot.end == 0) {
        texts.emplace_back(text);
        slot = {hash, static_cast<std::uint32_t>(texts.size())};
        return slot.end - 1;
      }
      if (slot.hash == hash && texts[slot.end - 1] == text) return slot.end - 1;
    }
  }

  std::vector<std::string> texts;

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t end = 0;  // 1 + its number, or 0 if it is free
  };

  void grow() {
    std::vector<Slot> larger(std::max<std::size_t>(4 * slots_.size(), 64));
    for (const Slot& slot : slots_) {
      if (slot.end == 0) continue;
      std::size_t i = slot.hash;
      while (larger[i & (larger.size() - 1)].end != 0) ++i;
      larger[i & (larger.size() - 1)] = slot;
    }
    slots_ = std::move(larger);
  }

  std::vector<Slot> slots_;
};

}  // namespace pwinfer
