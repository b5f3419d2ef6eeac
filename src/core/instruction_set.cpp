#include "core/instruction_set.hpp"

#include <fmt/ranges.h>
#include <hwy/highway.h>

#include <atomic>
#include <boost/algorithm/string/predicate.hpp>

#include "core/require.hpp"

namespace pwinfer {
namespace {

// A target is one bit, and lower bits are better. Highway is asked only once, because the question
// also resets its choice.
const std::vector<std::int64_t>& targets() {
  static const std::vector<std::int64_t> all = hwy::SupportedAndGeneratedTargets();
  return all;
}

std::atomic<std::int64_t>& target_in_use() {
  static std::atomic<std::int64_t> target = targets().front();
  return target;
}

void use(std::int64_t target) {
  if (target_in_use().exchange(target) == target) return;
  hwy::DisableTargets(target - 1);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

// 0 if this machine lacks it.
std::int64_t target_named(const std::string& name) {
  const auto found = std::ranges::find_if(targets(), [&](std::int64_t target) {
    return boost::iequals(name, hwy::TargetName(target));
  });
  return found == targets().end() ? 0 : *found;
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names(targets().size());
  std::ranges::transform(targets(), names.begin(), hwy::TargetName);
  return names;
}

std::string instruction_set_in_use() { return hwy::TargetName(target_in_use()); }

void limit_instruction_set(const std::string& name) {
  const std::int64_t target = target_named(name);
  require(target != 0, "this machine has no instruction set '{}'; it has {}", name,
          fmt::join(instruction_sets(), ", "));
  use(target);
}

// A processor that has one set has all the lesser ones.
CommonInstructionSet::CommonInstructionSet(const Ranks& ranks, const std::string& preferred)
    : before_(target_in_use()) {
  const auto own = static_cast<double>(std::max(before_, target_named(preferred)));
  use(static_cast<std::int64_t>(ranks.gather(Matrix::Constant(1, 1, own)).maxCoeff()));
}

CommonInstructionSet::~CommonInstructionSet() { use(before_); }

}  // namespace pwinfer
