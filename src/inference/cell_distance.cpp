#include "inference/cell_distance.hpp"

#include <numeric>

#include "core/product.hpp"
#include "core/watch.hpp"

namespace pwinfer {
namespace {

// One group's uses of the parts, with a row for each draw. A resample uses only half of them.
struct Uses {
  explicit Uses(Index parts) : all(product_rows, parts), last(parts) {}

  void trim() {
    for (first = 0; all.col(first).maxCoeff() == 0;) ++first;
    for (last = all.cols(); all.col(last - 1).maxCoeff() == 0;) --last;
  }

  Eigen::MatrixXf all;
  Index first = 0;
  Index last;
};

}  // namespace

CellDistance::CellDistance(const PointList& points, const Vector& counts,
                           const DistanceOptions& options, std::span<const Moves* const> moves)
    : p_(options.p) {
  for (const Moves* own : moves) {
    // Partners can be far closer than a cell is long, and then its length would be their noise.
    if (own->are_matched) fineness_ = most_fineness;
    const Parts* parts = parts_.emplace_back(own->parts.get());
    Order& order = orders_.emplace_back(parts->size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(),
                          [&](Index part) { return parts->copies(part, 0) > 0; });
  }
  const Slicing slicing(points, options);
  const Frames& frames = slicing.frames;
  const PointList flat = slicing.flat ? PointList(*slicing.flat) : PointList();
  const Projector projector = Projector::in_place(slicing.flat ? flat : points);
  unit_ = slicing.factor * projector.unit();

  Matrix directions(projector.dimension(), frames.count * frames.width);
  for (Index b = 0; std::ssize(lines_) < directions.cols(); ++b) {
    const FrameBlock block = frames.block(b);
    directions.middleCols(std::ssize(lines_), block.columns.cols()) = block.columns;
    for (const double weight : block.weights)
      lines_.push_back({.weight = weight / static_cast<double>(frames.random ? frames.count : 1)});
  }
  const Vector shares = counts.minCoeff() == counts.maxCoeff() ? Vector() : normalized(counts);
  const Index together = std::max(Projector::lines_at_once, (Index{1} << 18) / points.rows());
  RawBuffer storage;
  for (Index first = 0; first < directions.cols(); first += together) {
    const Index size = std::min(together, directions.cols() - first);
    const Index stride =
        projector.project(directions.middleCols(first, size), storage).outerStride();
    parallel_for(size, [&](Index l) {
      count(std::span(storage).subspan(l * stride, points.rows()), shares, lines_[first + l]);
    });
  }
}

void CellDistance::count(std::span<double> positions, const Vector& shares, Line& line) const {
  std::vector<std::uint8_t> cell_of(positions.size());
  line.cells = cut_into_stretches(positions, shares, fineness_, cell_of);
  for (std::size_t k = 0; k < parts_.size(); ++k) {
    const Matrix table = parts_[k]->tally(cell_of, std::ssize(line.cells));
    auto& [counts, observed, swaps] = line.tables.emplace_back();
    // Survey weights may lie outside the range of a float.
    counts = (table(orders_[k], Eigen::seqN(0, table.cols())) / table.sum()).cast<float>();
    const Index pairs = parts_[k]->strata[0].crossing;
    if (2 * pairs != counts.rows()) continue;
    observed = {counts.topRows(pairs).colwise().sum(), counts.bottomRows(pairs).colwise().sum()};
    swaps = counts.bottomRows(pairs) - counts.topRows(pairs);
  }
}

Vector CellDistance::values(const Parts& parts, const Draw& draw, Index first, Index count) const {
  const auto k = std::ranges::find(parts_, &parts) - parts_.begin();
  std::array uses{Uses(parts.size()), Uses(parts.size())};
  std::array<Eigen::MatrixXf, 2> masses;
  masses.fill(Eigen::MatrixXf(product_rows, most_stretches));
  Matrix drawn(parts.size(), 2);
  Vector costs = Vector::Zero(ceil_div(count, product_rows) * product_rows);
  for (Index done = 0; done < count; done += product_rows) {
    for (Index b = 0; b < product_rows; ++b) {
      if (done + b < count) draw(first + done + b, drawn.col(0), drawn.col(1));
      for (const int group : {0, 1}) {
        parts.balance(drawn.col(group));
        uses[group].all.row(b) = drawn.col(group)(orders_[k]).cast<float>();
      }
    }
    for (Uses& own : uses) own.trim();
    // Draws that only swap pairs need a quarter of the product.
    const Index pairs = parts.strata[0].crossing;
    const bool only_swaps = 2 * pairs == parts.size() && uses[0].last > pairs;
    for (const Line& line : lines_) {
      heartbeat();
      const auto& [counts, observed, swaps] = line.tables[k];
      const Index cells = counts.cols();
      if (only_swaps) multiply(uses[0].all.rightCols(pairs), swaps, masses[0].leftCols(cells));
      for (Index c = 0; only_swaps && c < cells; ++c) {
        auto moved = masses[0].col(c).head<product_rows>().array();
        masses[1].col(c).head<product_rows>() = (observed[1][c] - moved).max(0);
        moved = (observed[0][c] + moved).max(0);
      }
      for (int group = 0; !only_swaps && group < 2; ++group) {
        const auto& [all, begin, end] = uses[group];
        multiply(all.middleCols(begin, end - begin), counts.middleRows(begin, end - begin),
                 masses[group].leftCols(cells));
      }
      add_stretch_costs(line.cells, masses, p_, line.weight, &costs[done]);
    }
  }
  return unit_ * costs.head(count).array().pow(1 / p_);
}

}  // namespace pwinfer
