#include "pwinfer/version.hpp"

#include <fmt/ranges.h>
#include <hwy/highway.h>

#include <boost/version.hpp>
#include <cmath>
#include <sstream>

#include "build_info.hpp"
#include "core/instruction_set.hpp"
#include "core/random.hpp"
#include "core/signature.hpp"

namespace pwinfer {

// From version 5 on, Eigen's "world" number stays at 3.
#ifdef EIGEN_PATCH_VERSION
constexpr std::array eigen_version{EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION, EIGEN_PATCH_VERSION};
#else
constexpr std::array eigen_version{EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION};
#endif

std::string version() { return build_info::version; }

Record build_facts() {
  return {{"program_version", version()},
          {"commit", build_info::commit},
          {"compiler", build_info::compiler},
          {"boost_version", fmt::format("{}.{}.{}", BOOST_VERSION / 100000,
                                        BOOST_VERSION / 100 % 1000, BOOST_VERSION % 100)},
          {"eigen_version", fmt::format("{}", fmt::join(eigen_version, "."))},
          {"highway_version", fmt::format("{}.{}.{}", HWY_MAJOR, HWY_MINOR, HWY_PATCH)},
          {"instruction_set", instruction_set_in_use()}};
}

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
