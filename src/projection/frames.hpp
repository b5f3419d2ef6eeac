#pragma once

#include <functional>

#include "core/random.hpp"

namespace pwinfer {

/// Frames side by side, with a weight for each column.
struct FrameBlock {
  Matrix columns;
  Vector weights;
};

/// A measure on frames, made a block at a time so that memory does not grow with their number.
struct Frames {
  Index count = 0;
  Index per_block = 1;
  Index width = 1;  ///< columns in a frame
  /// Random blocks are independent, have weights of 1, and go on past `count`. The weights of
  /// fixed ones make up the whole measure.
  bool random = false;
  std::function<FrameBlock(Index)> block;
};

Frames fixed_frames(FrameBlock all, Index width);

/// The caller's directions, one in each row, with unit lengths and weights that sum to one.
Frames given_directions(const Matrix& rows, const Vector& weights);

/// At least `count` uniform directions. In the plane a block is a fan of equally spaced angles
/// with a random offset. Above it, a block is a random orthonormal basis, which integrates every
/// quadratic form exactly, or part of one when the dimension is large.
Frames random_directions(Index dimension, Index count, Key key);

/// A uniformly distributed matrix with orthonormal columns, up to their signs.
Matrix random_frame(Index dimension, Index columns, Stream& stream);

/// Orthonormal columns with the same span as those given.
Matrix orthonormalized(const Matrix& columns);

}  // namespace pwinfer
