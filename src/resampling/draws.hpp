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

/// Writes both sides of the draw with that index.
using Draw = std::function<void(Index, Weights, Weights)>;

/// Draws that each take their own streams of that key.
Draw seeded(Key key, std::function<void(Streams&, Weights, Weights)> draw);

DrawSource source_of(Sizes sizes, Draw draw);

/// Independent samples from r and s.
DrawSource samples_from(const Vector& r, const Vector& s, Sizes sizes, std::uint64_t seed);

}  // namespace pwinfer
