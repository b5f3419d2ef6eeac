#include "core/sampler.hpp"

#include <algorithm>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>
#include <map>

#include "core/watch.hpp"

namespace pwinfer {
namespace {

// Aiming this many standard deviations short balances restarts against single draws.
constexpr double shortfall = 1.2;

// A Poisson or binomial draw without a table costs about as much as this many single draws.
constexpr Index untabulated_cost = 40;

constexpr double max_table_entries = 1 << 20;

// Tabulates a unimodal distribution from the ratios P(i + 1) / P(i), until its tails vanish.
template <class Ratio>
AliasTables::Table tabulate(AliasTables& tables, double mean, Ratio ratio) {
  constexpr double negligible = 1e-18;
  const auto middle = static_cast<Index>(mean);
  std::vector<double> weights{1};
  Index lowest = middle;
  for (; lowest > 0 && weights.back() > negligible; --lowest) {
    weights.push_back(weights.back() / ratio(static_cast<double>(lowest - 1)));
  }
  std::ranges::reverse(weights);
  for (Index i = middle; weights.back() > negligible; ++i) {
    weights.push_back(weights.back() * ratio(static_cast<double>(i)));
  }
  return tables.add(weights, lowest);
}

}  // namespace

Sampler Sampler::with_replacement(const Vector& weights, Index size) {
  return {weights, size, true};
}

Sampler Sampler::without_replacement(const Vector& counts, Index size) {
  return {counts, size, false};
}

Sampler::Sampler(const Vector& weights, Index size, bool replace) : size_(size), replace_(replace) {
  std::vector<double> positive;
  for (Index i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    cells_.push_back({i, weights[i], {}});
    positive.push_back(weights[i]);
    total_ += weights[i];
  }
  single_ = tables_.add(positive);
  // A single draw without replacement is several times dearer than one with it.
  // So is one that misses the cache.
  if (size * (replace && cells_.size() < 1 << 14 ? 1 : 6) > std::ssize(cells_) + 8) tabulate_bulk();
}

// The expected count of a bulk draw, for each unit of weight that is still there.
double Sampler::bulk_rate(Index missing) const {
  const auto wanted = static_cast<double>(missing);
  const double left = replace_ ? total_ : total_ - static_cast<double>(size_ - missing);
  const double variance = replace_ ? wanted : wanted * (1 - wanted / left);
  return std::max(wanted - shortfall * std::sqrt(variance), wanted / 2) / left;
}

void Sampler::tabulate_bulk() {
  const double rate = bulk_rate(size_);
  std::map<double, AliasTables::Table> by_weight;
  double entries = 0;
  for (const Cell& cell : cells_) {
    if (by_weight.try_emplace(cell.weight).second) {
      entries += 16 + 20 * std::sqrt(cell.weight * rate);
    }
    if (entries > max_table_entries) return;
  }
  for (auto& entry : by_weight) {
    const double weight = entry.first;
    entry.second = tabulate(tables_, weight * rate, [&](double i) {
      return (replace_ ? weight : (weight - i) / (1 - rate)) * rate / (i + 1);
    });
  }
  for (Cell& cell : cells_) cell.bulk = by_weight[cell.weight];
  tabulated_ = true;
}

Index Sampler::draw_tabulated_bulk(Stream& stream, Stream& spare, double* counts) const {
  for (;;) {
    Index drawn = 0;
    stream.draw(std::ssize(cells_), [&](Index i, std::uint32_t bits) {
      const Index count = tables_.draw(cells_[i].bulk, bits, spare);
      counts[cells_[i].index] = static_cast<double>(count);
      drawn += count;
    });
    if (drawn <= size_) return drawn;
  }
}

Index Sampler::draw_bulk(Index missing, Stream& stream, double* counts) const {
  using Poisson = boost::random::poisson_distribution<Index>;
  using Binomial = boost::random::binomial_distribution<Index>;
  const double rate = bulk_rate(missing);
  std::vector<Index> extra(cells_.size());
  Index drawn = missing + 1;
  while (drawn > missing) {
    drawn = 0;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const Cell& cell = cells_[i];
      extra[i] = replace_
                     ? Poisson(cell.weight * rate)(stream)
                     : Binomial(static_cast<Index>(cell.weight - counts[cell.index]), rate)(stream);
      drawn += extra[i];
    }
  }
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    counts[cells_[i].index] += static_cast<double>(extra[i]);
  }
  return drawn;
}

void Sampler::top_up(Index missing, Stream& stream, Stream& spare, double* counts) const {
  if (replace_) {
    stream.draw(missing, [&](Index /*i*/, std::uint32_t bits) {
      counts[cells_[tables_.draw(single_, bits, spare)].index] += 1;
    });
    return;
  }
  // Pick any observation, and keep it unless it has been taken.
  while (missing > 0) {
    const Cell& cell = cells_[tables_.draw(single_, stream(), spare)];
    const bool free = stream.uniform() * cell.weight >= counts[cell.index];
    counts[cell.index] += static_cast<double>(free);
    missing -= static_cast<Index>(free);
  }
}

void Sampler::draw(Stream& stream, Stream& spare, Eigen::Ref<Vector> counts) const {
  heartbeat();
  counts.setZero();
  Index missing = size_;
  if (tabulated_) missing -= draw_tabulated_bulk(stream, spare, counts.data());
  while (missing > untabulated_cost * std::ssize(cells_)) {
    missing -= draw_bulk(missing, stream, counts.data());
  }
  top_up(missing, stream, spare, counts.data());
}

}  // namespace pwinfer
