#pragma once

#include "core/power_sum.hpp"
#include "projection/frames.hpp"
#include "pwinfer/distance.hpp"

namespace pwinfer {

/// The average of a cost over frames, with its standard error, in constant memory.
class FrameAverage {
 public:
  FrameAverage(const Frames& frames, double p) : frames_(frames), p_(p) {}

  /// Takes the next frame's weighted cost.
  void add(const PowerSum& cost);

  [[nodiscard]] Estimate estimate() const;

  /// The number of frames that the automatic rule wants, in the light of those seen.
  [[nodiscard]] Index frames_wanted(Index most) const;

 private:
  // Welford's running mean and sum of squared deviations, in the largest unit seen.
  struct Moments {
    void add(const PowerSum& term, double p);
    [[nodiscard]] double relative_error() const;

    Index count = 0;
    double unit = 0;
    double mean = 0;
    double squares = 0;
  };

  const Frames& frames_;
  double p_;
  PowerSum total_;
  PowerSum open_block_;
  Moments of_frames_;
  Moments of_blocks_;
};

}  // namespace pwinfer
