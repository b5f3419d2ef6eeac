#pragma once

#include <optional>

#include "pwinfer/laws.hpp"
#include "pwinfer/names.hpp"
#include "pwinfer/record.hpp"
#include "study/spaces.hpp"

namespace pwinfer {

enum class StudyKind { convergence, bootstrap };

template <>
inline constexpr auto names<StudyKind> = std::array{"convergence", "bootstrap"};

/// One combination of a study's parameters.
struct Cell {
  Record parameters;  ///< as the study file names them, with defaults filled in
  SpaceOptions space;
  double separation = 1;
  std::shared_ptr<const DistanceOptions> distance;
  Sizes sizes;
  Index resamples = 999;
  std::optional<double> resample_exponent;
};

struct Study {
  StudyKind kind = StudyKind::convergence;
  std::uint64_t seed = 1;
  Index replications = 0;
  Index limit_draws = 0;
  std::vector<Cell> cells;
  std::string resolved;           ///< the study file with every default written out
  std::uint64_t fingerprint = 0;  ///< of that text and the data files that it names
};

}  // namespace pwinfer
