// The one description of a result. Text, JSON, HDF5 and Python are renderings of it.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "pwinfer/types.hpp"

namespace pwinfer {

struct Item;
struct Field;
using List = std::vector<Item>;

/// Named items, in order.
struct Description {
  // These can be defined only once a field is.
  Description();
  Description(std::initializer_list<Field> given);
  Description(const Description& other);
  Description(Description&& other) noexcept;
  Description& operator=(const Description& other);
  Description& operator=(Description&& other) noexcept;
  ~Description();

  std::vector<Field> fields;

  Field& add(std::string name, Item item);
  /// An item that is null if there is no such field.
  const Item& operator[](std::string_view name) const;
};

struct Item : std::variant<std::monostate, bool, Index, std::uint64_t, double, std::string, Vector,
                           Matrix, List, Description> {
  using variant::variant;

  template <class T>
  Item(std::optional<T> item) : Item(item ? Item(std::move(*item)) : Item()) {}

  /// Whether it is neither null nor false.
  explicit operator bool() const {
    return index() > 0 && (!std::holds_alternative<bool>(*this) || as<bool>());
  }
  template <class T>
  [[nodiscard]] const T& as() const {
    return std::get<T>(*this);
  }
  const Item& operator[](std::string_view name) const { return as<Description>()[name]; }

  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    return std::visit(std::forward<Visitor>(visitor), static_cast<const variant&>(*this));
  }
};

/// Where a result file keeps a field.
enum class Storage { none, parameter, summary, dataset };

struct Field {
  std::string name;
  Item item;
  bool is_listed = true;  ///< in JSON, and in Python's `details`
  Storage storage = Storage::none;
  std::string stored_name;

  Field& unlisted() {
    is_listed = false;
    return *this;
  }
  Field& stored(Storage place, const std::string& other_name = "") {
    storage = place;
    stored_name = other_name.empty() ? name : other_name;
    return *this;
  }
};

inline Description::Description() = default;
inline Description::Description(std::initializer_list<Field> given) : fields(given) {}
inline Description::Description(const Description& other) = default;
inline Description::Description(Description&& other) noexcept = default;
inline Description& Description::operator=(const Description& other) = default;
inline Description& Description::operator=(Description&& other) noexcept = default;
inline Description::~Description() = default;

inline Field& Description::add(std::string name, Item item) {
  return fields.emplace_back(Field{std::move(name), std::move(item)});
}

inline const Item& Description::operator[](std::string_view name) const {
  static const Item null;
  for (const Field& field : fields) {
    if (field.name == name) return field.item;
  }
  return null;
}

}  // namespace pwinfer
