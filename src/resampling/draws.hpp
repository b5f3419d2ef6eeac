#pragma once

#include "core/random.hpp"
#include "pwinfer/distance.hpp"

namespace pwinfer {

/// Gives `count` draws from `first`. Each depends on the seed and its own index alone.
using DrawSource = std::function<Resamples(Index first, Index count)>;

using Weights = const Eigen::Ref<Vector>&;
struct Streams {
  Stream main;
  Stream spare;  ///< for a Sampler's rare ties
};

/// Draws that each know their own index.
DrawSource indexed(Sizes sizes, std::function<void(Index, Weights, Weights)> draw);

/// Draws that each take their own streams of that key.
DrawSource seeded(Sizes sizes, Key key, std::function<void(Streams&, Weights, Weights)> draw);

/// Independent samples from r and s.
DrawSource samples_from(const Vector& r, const Vector& s, Sizes sizes, std::uint64_t seed);

}  // namespace pwinfer
