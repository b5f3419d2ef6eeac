#pragma once

#include "pwinfer/laws.hpp"
#include "resampling/parts.hpp"

namespace pwinfer {

/// Draws of some parts: relabellings, or resamples.
struct Moves {
  /// The samples under other labels that are as likely, if the groups do not differ. They are
  /// random, or all if there are no more than were asked for.
  static Moves relabellings(std::shared_ptr<const Parts> parts, Draws draws);
  /// Samples that differ from these as these do from the truth.
  static Moves resamples(std::shared_ptr<const Parts> parts, Draws draws);

  [[nodiscard]] DrawSource on_points(Sizes sizes) const {
    return source_of(sizes, parts->on_points(draw));
  }

  /// How much wider than the resamples' an interval must be, because its units are few.
  [[nodiscard]] double widening(double level) const;

  std::shared_ptr<const Parts> parts;
  Draw draw;
  Index count = 0;
  bool are_all = false;  ///< whether they are all the other relabellings
  double smallest_p_value = 1;
  bool are_blocks = false;   ///< whether the parts are few, and hold many rows
  bool are_matched = false;  ///< whether most of those rows have partners in the other group
};

}  // namespace pwinfer
