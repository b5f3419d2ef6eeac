#include "inference/gauge.hpp"

#include "distance/traits.hpp"
#include "inference/law_blocks.hpp"
#include "resampling/blocks.hpp"
#include "transport/line/line.hpp"

namespace pwinfer {

Gauge::Gauge(const Matrix& points, const Vector& counts, const DistanceOptions& options,
             std::span<const Moves* const> moves) {
  const bool cells_suit = is_sliced(options, points.cols()) && options.p <= max_plain_order &&
                          points.rows() > points_for_cells &&
                          !mostly_repeat(counts.sum(), points.rows());
  std::vector<const Moves*> blocks;
  for (const Moves* own : moves) {
    if (cells_suit && own->are_blocks) blocks.push_back(own);
  }
  if (!blocks.empty()) cells_.emplace(points, counts, options, blocks);
  if (!moves.empty() && blocks.size() == moves.size()) return;
  prepared_ = prepare_distance(points, options);
  distance_ = prepared_.get();
}

double Gauge::observed(const Moves& moves) const {
  const Parts& parts = *moves.parts;
  if (has_cells(moves)) return cells_->values(parts, parts.unmoved(), 0, 1)[0];
  Vector r;
  Vector s;
  parts.observe(r, s);
  return distance_->value(r, s);
}

const Matrix& Gauge::plan(Agenda& agenda, const Moves& moves, Sizes sizes) const {
  if (!has_cells(moves))
    return agenda.add(moves.count, statistic_blocks(*distance_, moves.on_points(sizes), 1));
  return agenda.add(moves.count, [this, &moves](Index first, Index count) -> Matrix {
    return cells_->values(*moves.parts, moves.draw, first, count);
  });
}

}  // namespace pwinfer
