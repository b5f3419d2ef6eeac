#include "inference/combined/cells.hpp"

#include <boost/math/special_functions/erf.hpp>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inference/combined/cells.cpp"
#include <hwy/foreach_target.h>

#include "core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {

// Counts the cuts below each value.
void place_among(const Eigen::Ref<const Vector>& values, std::span<const double> cuts,
                 std::uint8_t* cells) {
  constexpr Index step = 4 * lanes;
  std::array<double, step> last{};
  std::array<double, step> places{};
  for (Index i = 0; i < values.size(); i += step) {
    const Index size = std::min(step, values.size() - i);
    const double* own = values.data() + i;
    if (size < step) own = std::copy_n(own, size, last.data()) - size;
    std::array<Vec, 4> below{splat(0), splat(0), splat(0), splat(0)};
    for (const double cut : cuts) {
      for (Index v = 0; v < 4; ++v)
        below[v] = hn::IfThenElse(hn::Lt(splat(cut), load(own + v * lanes)),
                                  hn::Add(below[v], splat(1)), below[v]);
    }
    for (Index v = 0; v < 4; ++v) store(below[v], &places[v * lanes]);
    for (Index j = 0; j < size; ++j)
      cells[i + j] = static_cast<std::uint8_t>(static_cast<int>(places[j]));
  }
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(place_among);

namespace {

// Cuts from this many observations reach the outermost 0.2%.
constexpr double sample_size = 512;

// Location counts no further than this many standard deviations. That keeps 97% of the efficiency
// on normal data, and gains far more on heavy tails.
constexpr double location_reach = 1.6;

// A score with less variance than this is what rounding left of a constant.
constexpr double least_variance = 1e-20;

}  // namespace

Cutter::Cutter(const Vector& counts)
    : shares(counts / counts.sum()), is_even_(counts.minCoeff() == counts.maxCoeff()) {
  const double total = counts.sum();
  const double size = std::min(total, sample_size);
  double reached = counts[0];
  for (Index i = 0, point = 0; i < static_cast<Index>(size); ++i) {
    // Equal steps could keep time with the rows of a grid.
    const double offset = std::fmod(static_cast<double>(i + 1) * std::numbers::phi, 1);
    const double place = (static_cast<double>(i) + offset) * total / size;
    while (reached <= place && point + 1 < counts.size()) reached += counts[++point];
    sample.push_back(point);
  }
}

Cells Cutter::cut(const Eigen::Ref<const Vector>& values, std::span<const double> at) const {
  const Vector known = sorted(values(sample));
  std::vector<double> cuts;
  for (const double share : at) {
    const Index below = std::clamp<Index>(std::lround(share * static_cast<double>(known.size())), 1,
                                          known.size() - 1);
    // Ties go towards the middle, so that rare values on both sides of a common one stand apart.
    const double cut = share < 0.5 ? std::nextafter(known[below], -HUGE_VAL) : known[below - 1];
    cuts.push_back(cut);
  }
  std::ranges::sort(cuts);
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  Cells cells{std::vector<std::uint8_t>(values.size()), {}, Vector::Zero(std::ssize(cuts) + 1)};
  HWY_DYNAMIC_DISPATCH(place_among)(values, cuts, cells.of_point.data());
  // Neighbours are often in one cell, and would wait for each other.
  std::array<std::array<std::uint32_t, most_cells>, 4> sizes{};
  for (std::size_t i = 0; const std::uint8_t cell : cells.of_point) ++sizes[i++ % 4][cell];
  for (Index c = 0; c < most_cells; ++c)
    cells.sizes[c] = sizes[0][c] + sizes[1][c] + sizes[2][c] + sizes[3][c];
  if (is_even_) {
    for (Index c = 0; c < cells.shares.size(); ++c) cells.shares[c] = shares[0] * cells.sizes[c];
  } else {
    for (Index i = 0; i < values.size(); ++i) cells.shares[cells.of_point[i]] += shares[i];
  }
  return cells;
}

Cells Cutter::cut(const Eigen::Ref<const Vector>& values) const {
  static const auto arcsine = [] {
    // The median is cut from both sides, or two common values that meet there could stay together.
    constexpr Index half = most_cells / 2 - 1;
    std::array<double, 2 * half> at{};
    for (Index k = 0; k < half; ++k) {
      const double sine = std::sin(std::numbers::pi / 4 * static_cast<double>(k + 1) / half);
      at[k] = std::min(sine * sine, std::nextafter(0.5, 0));
      at[half + k] = 1 - at[k];
    }
    return at;
  }();
  return cut(values, arcsine);
}

void standardize_scores(const Cells& cells, Eigen::Ref<Matrix> scores) {
  for (auto score : scores.colwise()) {
    score = (cells.shares.array() > 0).select(score.array() - score.dot(cells.shares), 0);
    const double variance = score.cwiseAbs2().dot(cells.shares);
    score *= variance > least_variance ? 1 / std::sqrt(variance) : 0;
  }
}

Vector normal_scores(const Cells& cells) {
  using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  Vector scores = Vector::Zero(cells.shares.size());
  double below = 0;
  for (Index c = 0; c < scores.size(); below += cells.shares[c++]) {
    const double middle = std::clamp(2 * below + cells.shares[c] - 1, -1 + 1e-15, 1 - 1e-15);
    if (cells.shares[c] > 0) scores[c] = boost::math::erf_inv(middle, Policy());
  }
  standardize_scores(cells, scores);
  return scores;
}

Matrix shape_scores(const Cells& cells, Index count) {
  const Vector normal = normal_scores(cells);
  const Index filled = (cells.shares.array() > 0).count();
  Matrix scores = Matrix::Zero(normal.size(), count);
  Vector power = normal;
  for (Index k = 0; k < std::min(count, filled - 1); ++k, power.array() *= normal.array()) {
    auto score = scores.col(k);
    score = k == 0 ? power.cwiseMax(-location_reach).cwiseMin(location_reach).eval() : power;
    for (Index j = 0; j < k; ++j)
      score -= score.cwiseProduct(cells.shares).dot(scores.col(j)) * scores.col(j);
    standardize_scores(cells, score);
  }
  return scores;
}

}  // namespace pwinfer
#endif
