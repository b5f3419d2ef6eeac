// The sampling law of an empirical distance, its limit and its rescaled bootstrap, after Okano and
// Imaizumi (arXiv 2202.05495). `r` and `s` are probability vectors on the distance's space.
#pragma once

#include <optional>

#include "pwinfer/distance.hpp"

namespace pwinfer {

/// Replications. Each one depends on the seed and its own index alone.
struct Draws {
  Index count = 999;
  std::uint64_t seed = 1;
};

/// The finite-sample statistic of samples from r and s: a^(1/(2p)) W(r_n, s_m) when `centre` is
/// empty, and sqrt(a) (W(r_n, s_m) - centre) otherwise.
Vector finite_sample_law(const Distance& distance, const Vector& r, const Vector& s, Sizes sizes,
                         std::optional<double> centre, Draws draws,
                         const Execution& execution = {});

/// W(r, s), or nothing when it is zero: the centre that the statistic needs to converge.
std::optional<double> centre_of(const Distance& distance, const Vector& r, const Vector& s);

/// The limit of that statistic (Theorem 2), with D = T'(r, s; sqrt(delta) G, sqrt(1 - delta) H):
/// D^(1/p) when W(r, s) is zero, and D W^(1-p) / p otherwise.
Vector limit_law(const Distance& distance, const Vector& r, const Vector& s, Sizes sizes,
                 Draws draws, const Execution& execution = {});

/// The rescaled bootstrap's sizes (Proposition 3): l = round(n^exponent), and round(l m / n).
/// Its replicates are the finite-sample law of the empirical distributions at these sizes.
Sizes resample_sizes(Sizes sizes, double exponent);

/// The largest gap between the empirical distribution functions of two samples.
double kolmogorov_smirnov(Vector a, Vector b);

}  // namespace pwinfer
