#include "pwinfer/version.hpp"

#include <fmt/format.h>
#include <hwy/highway.h>

#include <boost/version.hpp>

#include "build_info.hpp"
#include "core/require.hpp"
#include "pwinfer/execution.hpp"

namespace pwinfer {

std::string version() { return build_info::version; }

void limit_instruction_set(const std::string& name) {
  std::string known;
  std::int64_t better = 0;
  // Lower bits are better targets.
  for (std::int64_t left = hwy::SupportedTargets() & HWY_TARGETS; left != 0; left &= left - 1) {
    const std::int64_t target = left & -left;
    if (name == hwy::TargetName(target)) return hwy::DisableTargets(better);
    better |= target;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", hwy::TargetName(target));
  }
  refuse("this machine has no instruction set '{}'; it has {}", name, known);
}

Record build_facts() {
  const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  return {{"program_version", version()},
          {"commit", build_info::commit},
          {"compiler", build_info::compiler},
          {"boost_version", fmt::format("{}.{}.{}", BOOST_VERSION / 100000,
                                        BOOST_VERSION / 100 % 1000, BOOST_VERSION % 100)},
          {"eigen_version",
           fmt::format("{}.{}.{}", EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION)},
          {"highway_version", fmt::format("{}.{}.{}", HWY_MAJOR, HWY_MINOR, HWY_PATCH)},
          {"instruction_set", hwy::TargetName(targets & -targets)}};
}

}  // namespace pwinfer
