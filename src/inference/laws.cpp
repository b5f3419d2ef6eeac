#include "pwinfer/laws.hpp"

#include <cmath>

#include "core/memory.hpp"
#include "core/random.hpp"
#include "core/require.hpp"
#include "core/sort.hpp"
#include "inference/agenda.hpp"
#include "inference/law_blocks.hpp"

namespace pwinfer {

std::optional<double> centre_of(const Distance& distance, const Vector& r, const Vector& s) {
  const double value = distance.value(r, s);
  return value > 0 ? std::optional(value) : std::nullopt;
}

BlockFunction statistic_blocks(const Distance& distance, DrawSource draws, double scale,
                               double centre) {
  return [&distance, draws = std::move(draws), scale, centre](Index first, Index count) -> Matrix {
    return scale * (distance.resampled_values(draws(first, count)).array() - centre);
  };
}

BlockFunction finite_sample_blocks(const Distance& distance, const Vector& r, const Vector& s,
                                   Sizes sizes, std::optional<double> centre, std::uint64_t seed) {
  validate(sizes);
  distance.check(r, s);
  const double scale = std::pow(sizes.effective(), centre ? 0.5 : 0.5 / distance.p());
  return statistic_blocks(distance, samples_from(r, s, sizes, seed), scale, centre.value_or(0));
}

BlockFunction limit_blocks(const Distance& distance, const Vector& r, const Vector& s, Sizes sizes,
                           std::uint64_t seed) {
  validate(sizes);
  return [&distance, r, s, delta = sizes.delta(), key = Key(seed, "limit"),
          centre = centre_of(distance, r, s)](Index first, Index count) -> Matrix {
    const Vector root_r = r.cwiseSqrt();
    const Vector root_s = s.cwiseSqrt();
    Vector derivatives(count);
    for (Index start = 0, size = batch_size(r.size()); start < count; start += size) {
      Batch g = large_matrix(r.size(), std::min(size, count - start));
      Batch h = large_matrix(r.size(), g.cols());
      for (Index b = 0; b < g.cols(); ++b) {
        Stream stream(key, first + start + b);
        multinomial_gaussian(root_r, stream, g.col(b));
        multinomial_gaussian(root_s, stream, h.col(b));
      }
      g *= std::sqrt(delta);
      h *= std::sqrt(1 - delta);
      derivatives.segment(start, g.cols()) = distance.derivatives(r, s, g, h);
    }
    return centre ? slopes_of_root(derivatives, *centre, distance.p()) : derivatives.cwiseMax(0);
  };
}

Vector finite_sample_law(const Distance& distance, const Vector& r, const Vector& s, Sizes sizes,
                         std::optional<double> centre, Draws draws, const Execution& execution) {
  return Agenda(distance.size())
      .run(draws.count, execution, finite_sample_blocks(distance, r, s, sizes, centre, draws.seed));
}

Vector limit_law(const Distance& distance, const Vector& r, const Vector& s, Sizes sizes,
                 Draws draws, const Execution& execution) {
  return Agenda(distance.size())
      .run(draws.count, execution, limit_blocks(distance, r, s, sizes, draws.seed));
}

Sizes resample_sizes(Sizes sizes, double exponent) {
  require(exponent > 0 && exponent <= 1, "the resample exponent must be in (0, 1], not {}",
          exponent);
  const auto n = static_cast<double>(sizes.n);
  const double first = std::round(std::pow(n, exponent));
  const double second = std::round(first * (static_cast<double>(sizes.m) / n));
  return {static_cast<Index>(first), std::max<Index>(static_cast<Index>(second), 1)};
}

double kolmogorov_smirnov(Vector a, Vector b) {
  require(a.size() > 0 && b.size() > 0 && !a.hasNaN() && !b.hasNaN(),
          "the Kolmogorov-Smirnov distance needs two samples of numbers");
  sort_values(span_of(a));
  sort_values(span_of(b));
  Index largest = 0;
  double previous = std::min(a[0], b[0]);
  for (Index i = 0, j = 0;;) {
    const double x = i < a.size() ? a[i] : HUGE_VAL;
    const double y = j < b.size() ? b[j] : HUGE_VAL;
    const double next = std::min(x, y);
    if (next != previous) largest = std::max(largest, std::abs(i * b.size() - j * a.size()));
    if (next == HUGE_VAL) break;
    previous = next;
    i += static_cast<Index>(x <= y);
    j += static_cast<Index>(x > y);
  }
  return static_cast<double>(largest) / static_cast<double>(a.size() * b.size());
}

}  // namespace pwinfer
