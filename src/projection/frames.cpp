#include "projection/frames.hpp"

#include <Eigen/QR>
#include <memory>
#include <numbers>

#include "core/loops.hpp"
#include "pwinfer/samples.hpp"

namespace pwinfer {
namespace {

constexpr Index max_whole_basis = 512;
constexpr Index partial_basis = 64;

Matrix random_fan(Index count, Stream& stream) {
  const double offset = stream.uniform();
  Matrix fan(2, count);
  for (Index i = 0; i < count; ++i) {
    const double angle =
        std::numbers::pi * (static_cast<double>(i) + offset) / static_cast<double>(count);
    fan.col(i) << std::cos(angle), std::sin(angle);
  }
  return fan;
}

}  // namespace

Frames fixed_frames(FrameBlock all, Index width) {
  constexpr Index per_block = 512;
  const Index count = all.weights.size() / width;
  const auto shared = std::make_shared<const FrameBlock>(std::move(all));
  return {count, per_block, width, false, [shared, count, width](Index block) {
            const Index first = block * per_block * width;
            const Index size = std::min(per_block * width, count * width - first);
            return FrameBlock{shared->columns.middleCols(first, size),
                              shared->weights.segment(first, size)};
          }};
}

Frames given_directions(const Matrix& rows, const Vector& weights) {
  FrameBlock all{rows.transpose(),
                 normalized(weights.size() > 0 ? weights : Vector::Ones(rows.rows()))};
  for (auto direction : all.columns.colwise()) direction /= direction.stableNorm();
  return fixed_frames(std::move(all), 1);
}

Frames random_directions(Index dimension, Index count, Key key) {
  Index per_block = dimension <= max_whole_basis ? dimension : partial_basis;
  if (dimension == 2) per_block = std::clamp<Index>(count / 16, 8, 512);
  per_block = std::min(per_block, count);
  return {ceil_div(count, per_block) * per_block, per_block, 1, true, [=](Index block) {
            Stream stream(key, block);
            return FrameBlock{dimension == 2 ? random_fan(per_block, stream)
                                             : random_frame(dimension, per_block, stream),
                              Vector::Ones(per_block)};
          }};
}

Matrix random_frame(Index dimension, Index columns, Stream& stream) {
  return orthonormalized(normal_matrix(dimension, columns, stream));
}

Matrix orthonormalized(const Matrix& columns) {
  return Eigen::HouseholderQR<Matrix>(columns).householderQ() *
         Matrix::Identity(columns.rows(), columns.cols());
}

}  // namespace pwinfer
