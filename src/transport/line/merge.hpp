#pragma once

#include <array>
#include <optional>

#include "transport/line/line.hpp"

namespace pwinfer {

/// The solver for any masses and any order, in linear time. It asks for costs, unless it is given
/// directions or a start.
struct MergeBatch {
  using Pair = std::array<Vector, 2>;

  void add_masses(Vector r, Vector s);
  void add_directions(const Vector& g, const Vector& h);

  /// Asks for two derivatives along the segment from (r, s) to each problem, both taken inside it:
  /// at its start, and then at its end.
  void start_from(const Vector& r, const Vector& s);

  /// Adds the results on every line to `sums`.
  void solve(std::span<const Line> lines, double p, std::span<PowerSum> sums) const;

  std::vector<Pair> masses;
  std::vector<Pair> directions;
  std::vector<double> lengths;  ///< of the directions
  std::optional<Pair> start;
  std::array<std::vector<char>, 2> is_used;  ///< for each side, where some weight is not zero
};

}  // namespace pwinfer
