#pragma once

#include <optional>

#include "pwinfer/compare.hpp"
#include "pwinfer/record.hpp"
#include "study/spaces.hpp"

namespace pwinfer {

enum class StudyKind { convergence, bootstrap, calibration };

/// What a calibration's methods are told: the points that were drawn, or the whole space.
enum class Support { observed, known };

template <>
inline constexpr auto names<StudyKind> = std::array{"convergence", "bootstrap", "calibration"};
template <>
inline constexpr auto names<Support> = std::array{"observed", "known"};

/// One combination of a study's parameters.
struct Cell {
  Record parameters;  ///< as the study file names them, with defaults filled in
  SpaceOptions space;
  double separation = 1;
  std::shared_ptr<const DistanceOptions> distance;
  Sizes sizes;
  InferenceOptions inference;
  Support support = Support::observed;
};

struct Study {
  StudyKind kind = StudyKind::convergence;
  std::uint64_t seed = 1;
  Index replications = 0;
  Index limit_draws = 0;
  std::vector<Cell> cells;
  std::string resolved;           ///< the study file with every default written out
  std::uint64_t fingerprint = 0;  ///< of that text and the data files that it names

  bool has_maxima = false;  ///< whether some cell's distance is a maximum over frames
};

}  // namespace pwinfer
