#include "projection/ascent.hpp"

#include <cmath>
#include <deque>
#include <optional>

#include "core/watch.hpp"

namespace pwinfer {
namespace {

constexpr std::size_t memory = 40;
constexpr int max_trials = 40;

double inner(const Matrix& a, const Matrix& b) { return a.cwiseProduct(b).sum(); }

// The function depends on a span alone, so any matrix of full rank stands for its orthonormal
// frame. In that one chart gradients at different points can be compared with no transport.
struct Point {
  Point(const FrameFunction& function, Matrix at) : chart(std::move(at)), frame(chart) {
    heartbeat();
    const Index k = chart.cols();
    Matrix triangle = Matrix::Zero(k, k);
    for (Index j = 0; j < k; ++j) {
      for (Index i = 0; i < j; ++i) {
        triangle(i, j) = frame.col(i).dot(frame.col(j));
        frame.col(j) -= triangle(i, j) * frame.col(i);
      }
      frame.col(j) /= triangle(j, j) = frame.col(j).norm();
    }
    value = function(frame, gradient);
    for (Index j = k - 1; j >= 0; --j) {
      for (Index i = 0; i < k; ++i)
        gradient.col(j) -= frame.col(i).dot(gradient.col(j)) * frame.col(i);
      for (Index i = j + 1; i < k; ++i) gradient.col(j) -= triangle(j, i) * gradient.col(i);
      gradient.col(j) /= triangle(j, j);
    }
  }

  Matrix chart;
  Matrix frame;
  Matrix gradient;
  double value;
};

// The limited-memory BFGS estimate of the inverse of the negative Hessian.
class Curvature {
 public:
  explicit Curvature(double scale) : scale_(scale) {}

  void learn(const Point& from, const Point& to) {
    Pair pair{to.chart - from.chart, from.gradient - to.gradient, 0};
    pair.product = inner(pair.step, pair.change);
    if (!(pair.product > 1e-10 * pair.step.norm() * pair.change.norm())) return;
    // A jump of the gradient across a kink must not shrink every other direction.
    if (pairs_.empty()) scale_ = std::max(pair.step.squaredNorm() / pair.product, 0.1 * scale_);
    if (pairs_.size() == memory) pairs_.pop_front();
    pairs_.push_back(std::move(pair));
  }

  [[nodiscard]] Matrix times(Matrix direction) const {
    std::array<double, memory> shares{};
    for (std::size_t i = pairs_.size(); i-- > 0;) {
      shares[i] = inner(pairs_[i].step, direction) / pairs_[i].product;
      direction -= shares[i] * pairs_[i].change;
    }
    direction *= scale_;
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      direction +=
          (shares[i] - inner(pairs_[i].change, direction) / pairs_[i].product) * pairs_[i].step;
    }
    return direction;
  }

 private:
  struct Pair {
    Matrix step;
    Matrix change;
    double product;
  };

  double scale_;
  std::deque<Pair> pairs_;
};

// A higher point along the direction, past most of its slope if there is one. Nothing if no step
// can gain as much as `negligible`.
std::optional<Point> line_search(const FrameFunction& function, const Point& from,
                                 const Matrix& direction, double negligible) {
  const double slope = inner(from.gradient, direction);
  const double farthest = from.chart.colwise().norm().minCoeff() / direction.norm();
  std::optional<Point> best;
  double low = 0;
  double high = HUGE_VAL;
  double step = std::min(1.0, farthest);
  for (int trial = 0; trial < max_trials && (std::min(high, 1e300) - low) * slope > negligible;
       ++trial) {
    Point next(function, from.chart + step * direction);
    if (next.value > from.value + 1e-4 * step * slope) {
      const bool is_enough = inner(next.gradient, direction) <= 0.9 * slope || step >= farthest;
      best = std::move(next);
      if (is_enough) break;
      low = step;
    } else {
      high = step;
    }
    step = std::isinf(high) ? std::min(4 * step, farthest)
                            : low + (high - low) * (low > 0 ? 0.5 : 0.3);
  }
  return best;
}

}  // namespace

Maximum ascend(const FrameFunction& function, const Matrix& start, double tolerance,
               int max_steps) {
  Point point(function, start);
  // This first step is a power iteration, which suits every scale of the data.
  Curvature curvature(1 / point.value);
  for (int step = 0; step < max_steps; ++step) {
    if (point.value == 0) return {point.frame, 0};
    const Matrix direction = curvature.times(point.gradient);
    const double negligible = tolerance * point.value;
    std::optional<Point> next;
    if (inner(point.gradient, direction) > negligible)
      next = line_search(function, point, direction, negligible / 8);
    if (!next) return {point.frame, point.value};
    curvature.learn(point, *next);
    point = std::move(*next);
  }
  return {point.frame, point.value, false};
}

double separation(const Matrix& a, const Matrix& b) {
  return std::sqrt(
      std::max(static_cast<double>(a.cols()) - (a.transpose() * b).squaredNorm(), 0.0));
}

}  // namespace pwinfer
