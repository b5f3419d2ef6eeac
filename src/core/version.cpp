#include "pwinfer/version.hpp"

#include <fmt/ranges.h>
#include <hwy/highway.h>

#include <boost/version.hpp>

#include "build_info.hpp"
#include "core/instruction_set.hpp"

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

}  // namespace pwinfer
