// What any distance does with resamples: it takes them in batches of probability vectors.
#include "core/loops.hpp"
#include "core/memory.hpp"
#include "pwinfer/distance.hpp"
#include "pwinfer/error.hpp"
#include "transport/ties.hpp"

namespace pwinfer {
namespace {

template <class Compute>
Matrix in_batches(const Resamples& resamples, Index points, Index outputs, Compute compute) {
  const Index size = batch_size(points);
  Matrix results(resamples.count, outputs);
  for (Index first = 0; first < resamples.count; first += size) {
    const Index count = std::min(size, resamples.count - first);
    Batch r = large_matrix(points, count);
    Batch s = large_matrix(points, count);
    for (Index b = 0; b < count; ++b) {
      resamples.draw(first + b, r.col(b), s.col(b));
      r.col(b) *= 1 / r.col(b).sum();
      s.col(b) *= 1 / s.col(b).sum();
    }
    try {
      results.middleRows(first, count) = compute(r, s);
    } catch (SolverError& error) {
      if (error.column >= 0) error.column += first;
      throw;
    }
  }
  return results;
}

// From each end to the start. Between equal vectors only rounding is left, and that is no
// direction.
Batch ways_back(const Batch& ends, const Vector& start) {
  Batch ways = large_matrix(ends.rows(), ends.cols());
  ways = -(ends.colwise() - start);
  for (auto way : ways.colwise()) {
    if (way.lpNorm<1>() <= tie_tolerance(way.size())) way.setZero();
  }
  return ways;
}

}  // namespace

Vector Distance::resampled_values(const Resamples& resamples) const {
  return in_batches(resamples, size_, 1,
                    [&](const Batch& r, const Batch& s) { return values(r, s); });
}

Matrix Distance::end_derivatives(const Vector& r, const Vector& s,
                                 const Resamples& resamples) const {
  check(r, s);
  return in_batches(resamples, size_, 2, [&](const Batch& far_r, const Batch& far_s) {
    Batch g = ways_back(far_r, r);
    Batch h = ways_back(far_s, s);
    Matrix ends(g.cols(), 2);
    ends.col(1) = -derivatives(far_r, far_s, g, h);
    g = -g;
    h = -h;
    ends.col(0) = derivatives(r, s, g, h);
    return ends;
  });
}

}  // namespace pwinfer
