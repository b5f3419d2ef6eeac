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

/// The spans of the caller's frames, one in each row, with weights scaled to sum to one.
Frames given_frames(const Matrix& rows, const Vector& weights, Index k);

/// At least `count` uniform frames. In the plane a block is a fan of equally spaced angles with a
/// random offset. Above it, a block is cut from a random orthonormal basis, which integrates every
/// quadratic form exactly, or from part of one when the dimension is large.
Frames uniform_frames(Index dimension, Index k, Index count, Key key);

}  // namespace pwinfer
