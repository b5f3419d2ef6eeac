#pragma once

#include <gmock/gmock.h>

#include "core/instruction_set.hpp"
#include "core/random.hpp"
#include "pwinfer/error.hpp"
#include "pwinfer/samples.hpp"
#include "support/lp_oracle.hpp"

namespace pwinfer {

inline Vector vec(std::initializer_list<double> values) {
  return Eigen::Map<const Vector>(values.begin(), std::ssize(values));
}

/// The columns of a matrix as points in row-major order.
inline auto as_rows(const Matrix& columns) {
  return Eigen::Map<const Matrix, 0, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>>(
      columns.data(), columns.cols(), columns.rows(), {1, columns.rows()});
}

/// A choice from 0 up to `bound`. In a property that fails, choices shrink towards 0.
Index below(Index bound, Stream& stream);

/// `total` observations thrown into `size` cells.
inline Vector random_counts(Index size, Index total, Stream& stream) {
  Vector counts = Vector::Zero(size);
  for (Index i = 0; i < total; ++i) counts[stream() % size] += 1;
  return counts;
}

/// The weights of the reference values: r_i = i + 1 and s_i = (i^2 mod 11) + 1.
inline Samples with_reference_weights(const Matrix& points) {
  Samples samples{points, Vector(points.rows()), Vector(points.rows())};
  for (Index i = 0; i < points.rows(); ++i) {
    samples.r[i] = static_cast<double>(i + 1);
    samples.s[i] = static_cast<double>(i * i % 11 + 1);
  }
  return samples;
}

/// The optimum of a transport problem whose masses and costs are whole numbers.
inline double lp_cost(const Vector& r, const Vector& s, const Matrix& costs) {
  return static_cast<double>(lp_optimum({r.begin(), r.end()}, {s.begin(), s.end()},
                                        [&](int i, int j) { return std::llround(costs(i, j)); }));
}

/// Its one-sided derivative. The optimum is piecewise linear, so a short step gives it exactly.
inline double lp_slope(const Vector& r, const Vector& s, const Vector& g, const Vector& h,
                       const Matrix& costs) {
  const double scale = 2 * (g.lpNorm<1>() + h.lpNorm<1>()) + 1;
  return lp_cost(scale * r + g, scale * s + h, costs) - scale * lp_cost(r, s, costs);
}

/// A seeded property test on inputs drawn from a stream. A failure reports its simplest case.
void for_all(int cases, const std::function<void(Stream&)>& property);

/// Runs `test` once for each instruction set that this machine has.
template <class Test>
void on_every_target(Test test) {
  for (const std::string& name : instruction_sets()) {
    SCOPED_TRACE(name);
    const CommonInstructionSet chosen(Ranks::single(), name);
    test();
  }
}

inline auto refuses(const std::string& message) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(message));
}

}  // namespace pwinfer
