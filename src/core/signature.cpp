#include "core/signature.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "build_info.hpp"
#include "core/instruction_set.hpp"
#include "core/random.hpp"
#include "pwinfer/version.hpp"

namespace pwinfer {

std::string build_signature() {
  Key key(0, build_info::source_hash);
  for (const auto& [name, fact] : build_facts()) {
    if (name != "commit") key = key.with(std::get<std::string>(fact));
  }
  // Versions of these functions round differently about once in a thousand calls.
  Stream stream(Key(0, "signature"), 0);
  for (int i = 0; i < 4000; ++i) {
    const double x = 4 * stream.uniform();
    for (const double y : {std::exp(x), std::log(x), std::pow(x, x), std::sin(x), std::cos(x)})
      key = key.with(y);
  }
  return fmt::format("{} on {} ({:08x})", version(), instruction_set_in_use(), key.bits() >> 32U);
}

std::string instruction_set_of(const std::string& signature) {
  std::string word;
  std::istringstream(signature) >> word >> word >> word;
  return word;
}

}  // namespace pwinfer
