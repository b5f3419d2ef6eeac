#include "io/study/sweep.hpp"

#include <toml++/toml.h>

#include <cmath>
#include <sstream>

namespace pwinfer {
namespace {

constexpr std::size_t max_study_bytes = 1 << 20;

std::string table_of(const std::string& key) { return key.substr(0, key.find('.')); }

Value value_of(const toml::node& node, const Value& type, const std::string& key) {
  if (std::holds_alternative<std::string>(type)) {
    require(node.is_string(), "{} must be text in quotes", key);
    return node.as_string()->get();
  }
  if (std::holds_alternative<Index>(type) && node.is_integer())
    return Index{node.as_integer()->get()};
  require(node.is_number(), "{} must be a number", key);
  const double number = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                          : node.as_floating_point()->get();
  require(std::isfinite(number), "{} must be finite", key);
  if (std::holds_alternative<double>(type)) return number;
  require(number == std::floor(number) && std::abs(number) < 1e18, "{} must be a whole number",
          key);
  return static_cast<Index>(number);
}

std::vector<Value> values_of(const toml::node& node, const Value& type, const std::string& key) {
  if (!node.is_array()) return {value_of(node, type, key)};
  require(key.find('.') != std::string::npos, "{} takes one value, not a list", key);
  require(!node.as_array()->empty(), "{} is an empty list", key);
  std::vector<Value> values;
  for (const toml::node& item : *node.as_array()) values.push_back(value_of(item, type, key));
  return values;
}

toml::table parse_toml(const TextFile& file) {
  require(file.text.size() <= max_study_bytes, "{} is larger than the limit of 1 MiB", file.name);
  try {
    return toml::parse(file.text);
  } catch (const toml::parse_error& error) {
    refuse("{}, line {}: {}", file.name, error.source().begin.line, error.description());
  }
}

std::string to_toml(const std::vector<Value>& values) {
  std::ostringstream text;
  for (const Value& value : values) {
    if (&value != values.data()) text << ", ";
    if (const auto* words = std::get_if<std::string>(&value)) {
      text << toml::toml_formatter(toml::value(*words), toml::format_flags::allow_unicode_strings);
    } else {
      std::visit([&](const auto& number) { text << fmt::format("{}", number); }, value);
    }
  }
  return values.size() > 1 ? "[" + text.str() + "]" : text.str();
}

}  // namespace

std::string assignment(const std::string& key, const std::vector<Value>& values) {
  return fmt::format("{} = {}", key.substr(key.find('.') + 1), to_toml(values));
}

Sweep::Sweep(const TextFile& file, const Record& known) : file_(file.name) {
  for (const auto& entry : known) order_.push_back(entry.first);
  Index combinations = 1;
  const auto read = [&](const std::string& key, const toml::node& node) {
    lines_[key] = node.source().begin.line;
    at(key, [&] {
      const Value* type = find(known, key);
      require(type != nullptr, "unknown key '{}'; the keys are {}", printable(key), listed(order_));
      entries_[key].values = values_of(node, *type, key);
      combinations *= std::ssize(entries_[key].values);
      require(combinations <= limits::cells, "the sweeps make more than the limit of {} cells",
              limits::cells);
    });
  };
  for (const auto& [name, node] : parse_toml(file)) {
    const std::string table(name.str());
    const auto is_inside = [&](const std::string& key) { return key.starts_with(table + "."); };
    if (node.is_table() && std::ranges::any_of(order_, is_inside)) {
      lines_[table] = node.source().begin.line;
      for (const auto& [key, value] : *node.as_table())
        read(table + "." + std::string(key.str()), value);
    } else {
      read(table, node);
    }
  }
}

bool Sweep::advance() {
  for (auto key = order_.rbegin(); key != order_.rend(); ++key) {
    const auto found = entries_.find(*key);
    if (found == entries_.end()) continue;
    Entry& entry = found->second;
    if (++entry.current < entry.values.size()) return true;
    entry.current = 0;
  }
  return false;
}

std::string Sweep::resolved(const Record& defaults) const {
  std::string text;
  std::string open_table;
  for (const std::string& key : order_) {
    const Value* fallback = find(defaults, key);
    if (!has(key) && fallback == nullptr) continue;
    const std::size_t dot = key.find('.');
    if (dot != std::string::npos && table_of(key) != open_table) {
      open_table = table_of(key);
      text += fmt::format("\n[{}]\n", open_table);
    }
    text += assignment(key, has(key) ? entries_.at(key).values : std::vector{*fallback}) + "\n";
  }
  return text;
}

std::string Sweep::place(const std::string& key) const {
  auto line = lines_.find(key);
  if (line == lines_.end()) line = lines_.find(table_of(key));
  return line == lines_.end() ? file_ : fmt::format("{}, line {}", file_, line->second);
}

}  // namespace pwinfer
