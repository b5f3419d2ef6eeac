// The last bits of a result depend on the SIMD instruction set, which is one for the whole process.
#pragma once

#include <string>
#include <vector>

#include "pwinfer/execution.hpp"

namespace pwinfer {

/// Those that both this build and this processor have, the best first.
std::vector<std::string> instruction_sets();

std::string instruction_set_in_use();

/// While it lives, all ranks use the best instruction set that each of them allows, or `preferred`
/// if that is a lesser one. Every rank must make it at the same point.
class CommonInstructionSet {
 public:
  explicit CommonInstructionSet(const Ranks& ranks, const std::string& preferred = "");
  CommonInstructionSet(const CommonInstructionSet&) = delete;
  CommonInstructionSet& operator=(const CommonInstructionSet&) = delete;
  ~CommonInstructionSet();

 private:
  std::int64_t before_;
};

}  // namespace pwinfer
