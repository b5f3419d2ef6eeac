#pragma once

#include "inference/agenda.hpp"
#include "inference/cell_distance.hpp"
#include "pwinfer/inference.hpp"

namespace pwinfer {

/// A distance as many draws can afford it. Blocks get the sliced distance from counts in cells, and
/// all else is solved on the points. It must outlive its plans, and the moves must outlive it.
class Gauge {
 public:
  /// `counts` has the observations at each point, and `moves` all that will be measured.
  Gauge(const Matrix& points, const Vector& counts, const DistanceOptions& options,
        std::span<const Moves* const> moves);
  /// One that measures everything with that distance, which must outlive it.
  explicit Gauge(const Distance& distance) : distance_(&distance) {}

  /// The points that a block of draws holds at once.
  [[nodiscard]] Index size() const { return distance_ == nullptr ? 0 : distance_->size(); }

  /// The distance on the points, if some moves need it.
  [[nodiscard]] const Distance* on_points() const { return distance_; }

  /// Between the groups as their parts are labelled.
  [[nodiscard]] double observed(const Moves& moves) const;

  /// Adds the distances of the draws to the agenda.
  const Matrix& plan(Agenda& agenda, const Moves& moves, Sizes sizes) const;

  [[nodiscard]] double accuracy(const Moves& moves) const {
    return has_cells(moves) ? CellDistance::accuracy : distance_->accuracy();
  }

 private:
  [[nodiscard]] bool has_cells(const Moves& moves) const { return cells_ && moves.are_blocks; }

  std::unique_ptr<Distance> prepared_;
  const Distance* distance_ = nullptr;
  std::optional<CellDistance> cells_;
};

/// Fewer points than this are solved as fast as cells are.
constexpr Index points_for_cells = 1024;

}  // namespace pwinfer
