#include "projection/plane.hpp"

#include <algorithm>
#include <boost/math/quadrature/gauss.hpp>
#include <numbers>

#include "core/sort.hpp"

namespace pwinfer {
namespace {

using std::numbers::pi;

// Gram-Schmidt on the farthest point, until nothing but rounding is left of every point.
std::optional<Matrix> flatten_all(const Matrix& points) {
  Index origin = 0;
  (points.rowwise() - PointList(points).centre().transpose())
      .cwiseAbs()
      .rowwise()
      .sum()
      .minCoeff(&origin);
  Matrix rest = points.rowwise() - points.row(origin);
  const Vector noise = 1e-14 * rest.cwiseAbs().rowwise().maxCoeff();
  Matrix flat(points.rows(), 2);
  for (Index rank = 0;; ++rank) {
    const Vector size = rest.cwiseAbs().rowwise().maxCoeff();
    Index farthest = 0;
    if ((size - noise).maxCoeff(&farthest) <= 0) {
      return rank == 0 ? Matrix::Zero(points.rows(), 1) : Matrix(flat.leftCols(rank));
    }
    if (rank == 2) return std::nullopt;
    const Vector axis = rest.row(farthest).stableNormalized();
    flat.col(rank) = rest * axis;
    rest -= flat.col(rank) * axis.transpose();
  }
}

// Sorts the slopes and drops those that only rounding sets apart.
void keep_distinct(std::vector<double>& slopes) {
  sort_values(slopes);
  const auto same = [](double a, double b) { return b - a < 1e-12; };
  slopes.erase(std::unique(slopes.begin(), slopes.end(), same), slopes.end());
}

struct Node {
  double offset;  // from the middle of the arc
  double weight;
};

std::vector<Node> arc_rule(double width, double p) {
  // A fixed plan's cost is a sinusoid for p = 1, and a constant plus a sinusoid for p = 2.
  if (p == 1) return {{0, 2 * std::sin(width / 2)}};
  if (p == 2) {
    const double offset = std::acos(std::sin(width) / width) / 2;
    return {{-offset, width / 2}, {offset, width / 2}};
  }
  // Costs behave as angle^p at an end of the arc. A cubic change of variable smooths that.
  using Gauss = boost::math::quadrature::gauss<double, 20>;
  std::vector<Node> nodes;
  for (std::size_t i = 0; i < Gauss::abscissa().size(); ++i) {
    const double t = Gauss::abscissa()[i];
    const Node node{width * t * (3 - t * t) / 4, Gauss::weights()[i] * width * 0.75 * (1 - t * t)};
    nodes.insert(nodes.begin(), {-node.offset, node.weight});
    nodes.push_back(node);
  }
  return nodes;
}

}  // namespace

std::optional<Matrix> flattened(const PointList& points) {
  if (points.cols() == 1) return std::nullopt;
  // A few points nearly always show that there is nothing to gain.
  Order few(std::min<Index>(points.rows(), 16));
  for (Index i = 0; i < std::ssize(few); ++i) few[i] = i * points.rows() / std::ssize(few);
  const auto is_lower = [&](const auto& flat) { return flat && flat->cols() < points.cols(); };
  if (!is_lower(flatten_all(points.select(few).matrix()))) return std::nullopt;
  std::optional<Matrix> flat = flatten_all(points.matrix());
  return is_lower(flat) ? flat : std::nullopt;
}

// A uniform direction's part in the span is a uniform direction there, times an independent length.
double embedding_factor(Index flat, Index dimension, double p) {
  const auto log_moment = [p](Index d) {
    int sign = 0;
    const double half = static_cast<double>(d) / 2;
    return lgamma_r(half + p / 2, &sign) - lgamma_r(half, &sign);
  };
  return std::exp((log_moment(flat) - log_moment(dimension)) / p);
}

std::optional<std::vector<double>> critical_angles(const PointList& points, Index most) {
  // Distinct points that are not collinear have at least N - 1 directions (Ungar 1982).
  if (points.rows() > most + 1) return std::nullopt;
  // dy / (|dx| + |dy|) for dx >= 0 grows with the angle, and is far cheaper.
  std::vector<double> slopes;
  for (Index i = 1; i < points.rows(); ++i) {
    for (Index j = 0; j < i; ++j) {
      const double dx = points(i, 0) - points(j, 0);
      const double dy = points(i, 1) - points(j, 1);
      if (dx == 0 && dy == 0) continue;
      const double slope = (dx < 0 ? -dy : dy) / (std::abs(dx) + std::abs(dy));
      slopes.push_back(slope > 1 - 1e-12 ? -1 : slope);
    }
    if (std::ssize(slopes) > 4 * most || i + 1 == points.rows()) {
      keep_distinct(slopes);
      if (std::ssize(slopes) > most) return std::nullopt;
    }
  }
  for (double& slope : slopes) slope = std::atan2(slope, 1 - std::abs(slope)) + pi / 2;
  return slopes;
}

Frames arc_frames(const std::vector<double>& angles, double p) {
  const double widest = p == 1 || p == 2 ? pi : std::clamp(4 / p, 0.002, 0.4);
  std::vector<Node> nodes;
  for (std::size_t i = 0; i < angles.size(); ++i) {
    const double arc = (i + 1 < angles.size() ? angles[i + 1] : angles[0] + pi) - angles[i];
    const int pieces = static_cast<int>(std::ceil(arc / widest));
    for (int piece = 0; piece < pieces; ++piece) {
      for (const Node& node : arc_rule(arc / pieces, p)) {
        nodes.push_back({angles[i] + arc * (piece + 0.5) / pieces + node.offset, node.weight});
      }
    }
  }
  FrameBlock all{Matrix(2, nodes.size()), Vector(nodes.size())};
  for (Index i = 0; i < std::ssize(nodes); ++i) {
    all.columns.col(i) << std::cos(nodes[i].offset), std::sin(nodes[i].offset);
    all.weights[i] = nodes[i].weight / pi;
  }
  return fixed_frames(std::move(all), std::ssize(arc_rule(1, p)));
}

}  // namespace pwinfer
