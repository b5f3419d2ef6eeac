#include "projection/starts.hpp"

#include "core/watch.hpp"
#include "projection/orthonormal.hpp"

namespace pwinfer {

// Subspace iteration forms no d x d matrix, and a few steps are enough for a start.
std::vector<Matrix> moment_starts(const Projector& projector, const Vector& r, const Vector& s,
                                  Index k, Key key) {
  const Vector mean_r = projector.pull_back(r);
  const Vector mean_s = projector.pull_back(s);
  const Vector shift = mean_s - mean_r;
  Stream stream(key.with("moments"), 0);
  const Matrix first = random_frame(projector.dimension(), k, stream);
  RawBuffer storage;
  const auto leading = [&](double of_r, double of_shift) {
    const Vector weights = of_r * r + s;
    Matrix frame = first;
    for (int step = 0; step < 6; ++step) {
      heartbeat();
      Matrix image = projector.pull_back(weights.asDiagonal() * projector.project(frame, storage));
      for (Index j = 0; j < k; ++j) {
        const auto axis = frame.col(j);
        image.col(j) += of_shift * shift.dot(axis) * shift - of_r * mean_r.dot(axis) * mean_r -
                        mean_s.dot(axis) * mean_s;
      }
      frame = orthonormalized(image);
    }
    return frame;
  };

  const Matrix spread = leading(-1, 0);
  Matrix shifted(spread.rows(), k);
  shifted << shift, spread.leftCols(k - 1);
  return {orthonormalized(shifted), spread, leading(1, 1)};
}

}  // namespace pwinfer
