#include "projection/frames.hpp"

#include <memory>
#include <numbers>
#include <numeric>

#include "core/loops.hpp"
#include "core/require.hpp"
#include "projection/orthonormal.hpp"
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

Frames given_frames(const Matrix& rows, const Vector& weights, Index k) {
  const Vector shares = normalized(weights.size() > 0 ? weights : Vector::Ones(rows.rows()));
  FrameBlock all{rows.transpose().reshaped(rows.cols() / k, rows.rows() * k),
                 shares.transpose().replicate(k, 1).reshaped()};
  for (auto column : all.columns.colwise()) column /= column.stableNorm();
  for (Index i = 0; k > 1 && i < rows.rows(); ++i) {
    auto frame = all.columns.middleCols(i * k, k);
    const Matrix span = orthonormalized(frame);
    require(std::abs((span.transpose() * frame).diagonal().prod()) > 1e-8,
            "the columns of projection {} are not independent", i + 1);
    frame = span;
  }
  return fixed_frames(std::move(all), k);
}

Frames uniform_frames(Index dimension, Index k, Index count, Key key) {
  const Index basis = dimension <= max_whole_basis ? dimension : std::max(partial_basis, k);
  // Frames take the basis's columns in turn, and go round until each has been used equally often.
  Index per_block = basis / std::gcd(basis, k);
  if (dimension == 2) per_block = std::clamp<Index>(count / 16, 8, 512);
  per_block = std::min(per_block, count);
  const auto block = [=](Index index) {
    Stream stream(key, index);
    if (dimension == 2) return FrameBlock{random_fan(per_block, stream), Vector::Ones(per_block)};
    const Index used = std::min(basis, per_block * k);
    const Matrix columns = random_frame(dimension, used, stream);
    return FrameBlock{columns.replicate(1, ceil_div(per_block * k, used)).leftCols(per_block * k),
                      Vector::Ones(per_block * k)};
  };
  return {ceil_div(count, per_block) * per_block, per_block, k, true, block};
}

}  // namespace pwinfer
