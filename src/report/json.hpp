#pragma once

#include <nlohmann/json.hpp>

namespace pwinfer {

using Json = nlohmann::ordered_json;

/// Doubles keep full precision, infinity becomes null, and bytes that are not UTF-8 are replaced.
inline std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace pwinfer
