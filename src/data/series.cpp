#include "data/series.hpp"

#include <boost/math/special_functions/erf.hpp>
#include <numbers>
#include <numeric>

#include "core/require.hpp"
#include "core/text.hpp"
#include "data/labels.hpp"

namespace pwinfer {
namespace {

// Blocks this many times the memory miss at most an eighth of the variance: a 5% test becomes 6.7%.
constexpr double memories_in_block = 8;

// So many in each group allow p = 0.002.
constexpr double enough_blocks = 6;

// The chance of finding a memory in independent rows, which would cost power.
constexpr double false_alarm = 0.01;

// Fewer values than this say nothing of their correlation.
constexpr Index min_correlated = 12;

// Centred, and equal for ties.
Vector ranks_of(Vector values) {
  Vector ascending(values.size());
  const Order order = sort_order(span_of(values), span_of(ascending));
  for (Index begin = 0, end = 0; begin < values.size(); begin = end) {
    while (end < values.size() && ascending[end] == ascending[begin]) ++end;
    for (Index i = begin; i < end; ++i)
      values[order[i]] = static_cast<double>(begin + end - values.size());
  }
  return values;
}

// Fits a first-order autoregression to the means of 1, 2, 4, ... rows, so that a weak but slow
// drift shows too. A correlation counts if it is `threshold` standard errors above 0.
double memory_of(Vector values, double threshold) {
  double memory = 0;
  for (Index width = 1; values.size() >= min_correlated; width *= 2) {
    const Index size = values.size();
    values.array() -= values.mean();
    const double lagged = values.head(size - 1).dot(values.tail(size - 1));
    if (lagged * std::sqrt(size) > threshold * values.squaredNorm()) {
      const double rho = lagged / values.squaredNorm();
      memory = std::max(memory, static_cast<double>(width) * 2 * rho / (1 - rho * rho));
    }
    values = values.head(size / 2 * 2).reshaped(2, size / 2).colwise().sum().transpose().eval();
  }
  return memory;
}

Index automatic_length(double memory, Index columns, Index n, Index m) {
  const auto shorter = static_cast<double>(std::min(n, m));
  const double needed = memories_in_block * memory;
  // A sum over many columns feels the missing variance more. Blocks grow for that while enough
  // remain.
  const double safer = std::min(needed * std::pow(columns, 0.25), shorter / enough_blocks);
  // The usual rate for block lengths covers correlation that is too weak to show.
  return std::min<Index>(std::llround(std::max({needed, safer, std::cbrt(shorter)})),
                         std::max(n, m) / 2);
}

// Without a column, the rows of one table keep its order, and a second table follows the first.
Order times_of(const DataSet& data, const std::string& column, DesignSummary& summary) {
  if (!column.empty()) {
    Labels labels(data, column);
    for (Index code = 0; code < std::ssize(labels.values); ++code) {
      if (std::holds_alternative<double>(labels.values[code])) continue;
      refuse("{}: {} is no time; write times as numbers or as in 2024-01-31",
             line_of(data, std::ranges::find(labels.codes, code) - labels.codes.begin()),
             labels.named(code));
    }
    summary.column = labels.column;
    return std::move(labels.codes);
  }
  const Table& first = data.groups[0].labels;
  const Table& second = data.groups[1].labels;
  Order times(data.groups[0].points->rows() + data.groups[1].points->rows());
  std::iota(times.begin(), times.end(), 0);
  if (first.name == second.name && first.rows() + second.rows() == std::ssize(times) &&
      !first.name.empty())
    std::ranges::copy(second.lines, std::ranges::copy(first.lines, times.begin()).out);
  return times;
}

}  // namespace

double serial_memory(const Points& points, const Order& in_time) {
  const auto size = static_cast<double>(in_time.size());
  const double tries =
      2 * static_cast<double>(points.cols()) * std::max(std::log2(size / min_correlated) + 1, 1.0);
  const double threshold = std::numbers::sqrt2 * boost::math::erfc_inv(2 * false_alarm / tries);
  return solve_each(points.cols(),
                    [&](Index j) {
                      const Vector ranks = ranks_of(points.col(j)(in_time));
                      // The sizes of the ranks remember a changing spread.
                      return std::max(memory_of(ranks, threshold),
                                      memory_of(ranks.cwiseAbs(), threshold));
                    })
      .maxCoeff();
}

void cut_into_blocks(const DataSet& data, const DesignOptions& options, Units& units) {
  units.summary.kind = DesignKind::series;
  const Order times = times_of(data, options.series.value_or(""), units.summary);
  const auto is_earlier = [&](Index a, Index b) { return times[a] < times[b]; };
  const Index n = data.groups[0].points->rows();
  const Index m = data.groups[1].points->rows();
  Order order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::span<std::uint32_t>> runs{std::span(order).first(n), std::span(order).last(m)};
  double memory = 0;
  for (const int group : {0, 1}) {
    std::ranges::stable_sort(runs[group], is_earlier);
    if (options.block_length) continue;
    Order own(runs[group].begin(), runs[group].end());
    for (std::uint32_t& row : own) row -= group * n;
    memory = std::max(memory, serial_memory(*data.groups[group].points, own));
  }
  const Index length =
      options.block_length.value_or(automatic_length(memory, data.groups[0].points->cols(), n, m));
  units.summary.block_length = std::max<Index>(length, 1);
  require(!options.block_length || 2 * length <= std::min(n, m),
          "--block-length {} leaves a group of {} with one block", length,
          counted(std::min(n, m), "row"));

  // Rows of both groups at one time may be correlated, so they must move together.
  const bool overlap =
      !is_earlier(runs[0].back(), runs[1].front()) && !is_earlier(runs[1].back(), runs[0].front());
  if (overlap) {
    std::ranges::inplace_merge(order, order.begin() + n, is_earlier);
    runs = {order};
  }
  Index first_block = 0;
  for (const auto& run : runs) {
    const Index size = std::ssize(run);
    const Index blocks = std::max<Index>(size / (overlap ? 2 : 1) / units.summary.block_length, 1);
    for (Index i = 0; i < size; ++i) {
      const bool is_tied = i > 0 && !is_earlier(run[i - 1], run[i]);
      units.rows[run[i]].unit =
          is_tied ? units.rows[run[i - 1]].unit : first_block + i * blocks / size;
    }
    first_block += blocks;
  }
}

}  // namespace pwinfer
