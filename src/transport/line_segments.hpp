#pragma once

#include "transport/counts.hpp"
#include "transport/line_solvers.hpp"

namespace pwinfer {

/// Derivatives at one pair of samples towards another, as the slope interval takes them.
///
/// The mass that crosses the gap after a point changes partner at no cost but that of the gap. Its
/// partner has the same rank in the other sample. Where that rank falls between two observations,
/// the step towards the second pair breaks the tie: the partner is the one it has in that pair,
/// clamped between the two.
struct Segments {
  /// Nothing unless (r, s) and (r + g, s + h) are Counts.
  static std::optional<Segments> of(const Batch& r, const Batch& s, const Batch& g, const Batch& h);

  /// `supports` holds each side's points along the line, and `weights` the directions' weights.
  void add_slopes(const std::array<UsedPoints, 2>& supports, const Vector& weights, double p,
                  std::span<PowerSum> sums) const;

  std::array<Counts, 2> from;
  std::array<Counts, 2> to;
};

}  // namespace pwinfer
