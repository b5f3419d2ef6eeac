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

/// Draws that each take their own streams of that key.
DrawSource seeded(Sizes sizes, Key key, std::function<void(Streams&, Weights, Weights)> draw);

/// Independent samples from r and s.
DrawSource samples_from(const Vector& r, const Vector& s, Sizes sizes, std::uint64_t seed);

/// Says which rows move together, and how. Tests and intervals ask it for draws, and know nothing
/// else of the rows. It must outlive its draws.
class Design {
 public:
  virtual ~Design() = default;

  /// The samples under other labels that are as likely, if the groups do not differ.
  [[nodiscard]] virtual DrawSource permutations(std::uint64_t seed) const = 0;
  /// Samples that differ from these as these do from the truth.
  [[nodiscard]] virtual DrawSource resamples(std::uint64_t seed) const = 0;

  Samples counts;  ///< the distinct points, with each group's number of rows there
  Sizes sizes;     ///< their totals
  Vector r;        ///< the two distributions
  Vector s;
};

/// Independent observations. Throws an InputError unless the weights are whole counts.
std::unique_ptr<Design> independent_design(Samples counts);

/// Whether more than half of the observed points were seen only once.
bool is_mostly_singletons(const Samples& samples);

/// The totals of whole counts. Throws an InputError for other weights.
Sizes sizes_of(const Vector& r, const Vector& s);

}  // namespace pwinfer
