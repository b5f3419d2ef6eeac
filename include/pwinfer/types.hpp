#pragma once

#include <Eigen/Core>
#include <cstdint>

namespace pwinfer {

using Index = Eigen::Index;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

/// Vectors on one space, side by side: a row for each point and a column for each replication.
using Batch = Eigen::MatrixXd;

/// The limits of size. Input past one of them is refused with an InputError.
namespace limits {
constexpr double order = 1e4;
constexpr double regularized_order = 16;
constexpr Index comparisons = 50'000;
constexpr double coordinate = 1e150;
constexpr Index points = 100'000'000;
constexpr Index dimension = 100'000;
constexpr Index projections = 1'000'000'000;
constexpr Index replications = 100'000'000;
constexpr Index cells = 100'000;
constexpr Index sample_size = 1'000'000'000'000;
constexpr Index threads = 4096;
}  // namespace limits

}  // namespace pwinfer
