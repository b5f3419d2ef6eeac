#pragma once

#include <memory>
#include <string>

#include "core/random.hpp"
#include "pwinfer/samples.hpp"

namespace pwinfer {

/// A built-in space with its parameters, or one from a file.
struct SpaceOptions {
  std::string name;
  Index size = 0;
  Index dimension = 1;  ///< of a cloud
  double shift = 0;     ///< of a cloud's second half, along the first axis
  double spread = 1;    ///< of a cloud's second half
  std::shared_ptr<const Samples> file;
  std::uint64_t file_hash = 0;

  bool operator==(const SpaceOptions&) const = default;
};

bool is_built_in(const std::string& space);

/// Whether it is a large random cloud that stands for a continuous distribution.
bool is_cloud(const std::string& space);

Index point_count(const SpaceOptions& space);

/// Names the space by all that its points and weights depend on.
Key space_key(const SpaceOptions& space, std::uint64_t seed);

/// The space's dimension. Throws an InputError if its parameters are out of range.
Index checked_dimension(const SpaceOptions& space);

/// The points with probability vectors r and (1 - separation) r + separation s.
Samples make_population(const SpaceOptions& space, double separation, std::uint64_t seed);

/// L x L equally spaced points on the unit square, with the last coordinate changing fastest.
Matrix grid_points(Index side);

/// {1/M, ..., 1} x {-0.001, 0.001}^2, with the last coordinate changing fastest.
Matrix slab_points(Index length);

}  // namespace pwinfer
