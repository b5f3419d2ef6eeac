// Any bytes give a study that can be planned and read back, or an InputError.
#include <stdexcept>

#include "io/study/file.hpp"
#include "study/plan.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pwinfer;
  const std::string text(data, data + size);
  // A study names files. With no separator and no escape, it stays in the folder of the examples.
  if (text.find_first_of("/\\") != std::string::npos) return 0;
  Study study;
  try {
    study = parse_study({"study.toml", text}, Ranks::single());
  } catch (const InputError&) {
    return 0;
  }
  plan_cell(study, study.cells.back());
  if (parse_study({"study.toml", study.resolved}, Ranks::single()).fingerprint !=
      study.fingerprint) {
    throw std::logic_error("the resolved study differs");
  }
  return 0;
}
