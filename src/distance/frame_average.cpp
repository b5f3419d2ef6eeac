#include "distance/frame_average.hpp"

#include <algorithm>

#include "core/loops.hpp"

namespace pwinfer {
namespace {

constexpr double target_error = 0.002;
constexpr Index pilot_blocks = 16;

// Fewer blocks than this say too little about their own spread.
constexpr Index min_blocks_for_error = 8;

}  // namespace

void FrameAverage::Moments::add(const PowerSum& term, double p) {
  if (term.sum != 0 && term.unit > unit) {
    const double shrink = std::pow(unit / term.unit, p);
    mean *= shrink;
    squares *= shrink * shrink;
    unit = term.unit;
  }
  const double value = term.in_units_of(unit, p);
  const double deviation = value - mean;
  mean += deviation / static_cast<double>(++count);
  squares += deviation * (value - mean);
}

double FrameAverage::Moments::relative_error() const {
  if (mean == 0) return 0;
  if (count == 1) return 1;
  const auto n = static_cast<double>(count);
  return std::sqrt(squares / (n * (n - 1))) / mean;
}

void FrameAverage::add(const PowerSum& cost) {
  total_.add(cost, p_);
  open_block_.add(cost, p_);
  of_frames_.add(cost, p_);
  if (of_frames_.count % frames_.per_block == 0) {
    of_blocks_.add(open_block_, p_);
    open_block_ = {};
  }
}

Estimate FrameAverage::estimate() const {
  const Index count = of_frames_.count;
  if (!frames_.random) return {.value = total_.root(p_), .n_projections = count};
  const double value = total_.root(p_, static_cast<double>(count));
  // Treating the frames of a block as independent errs on the side of a larger error.
  const Moments& spread = of_blocks_.count >= min_blocks_for_error ? of_blocks_ : of_frames_;
  return {.value = value,
          .standard_error = value * spread.relative_error() / p_,
          .n_projections = count,
          .exact = false};
}

Index FrameAverage::frames_wanted(Index most) const {
  const auto in_blocks = [&](double frames) {
    const auto allowed = static_cast<Index>(std::min(frames, static_cast<double>(most)));
    return ceil_div(allowed, frames_.per_block) * frames_.per_block;
  };
  const Index pilot =
      std::max(in_blocks(static_cast<double>(pilot_blocks * frames_.per_block)), frames_.count);
  if (of_frames_.count < pilot) return pilot;
  const double excess = of_blocks_.relative_error() / p_ / target_error;
  if (excess <= 1) return of_frames_.count;
  // Aim past the target, so that the rule does not stop at the first lucky estimate.
  return in_blocks(1.25 * excess * excess * static_cast<double>(of_frames_.count));
}

}  // namespace pwinfer
