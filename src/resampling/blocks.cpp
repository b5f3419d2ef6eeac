#include "resampling/blocks.hpp"

#include <map>
#include <utility>

#include "core/loops.hpp"
#include "core/watch.hpp"

namespace pwinfer {
namespace {

using Fate = Parts::Fate;
using Stratum = Parts::Stratum;

// The blocks' degrees of freedom. Student's t is then within 1% of the normal.
constexpr Index freedom = 128;

// A unit is matched with at most this many, which keeps 97% of what any number could tell. A few
// units get more, so that small p-values stay in reach.
constexpr Index most_matches = 32;
constexpr Index matches_in_all = 1024;
constexpr Index fewest_stacks = 8;

// A stratum's units in random order, each as the number of its copy. A crossing unit has one in
// each group, at the same place. Those come first.
using Dealt = std::array<Order, 2>;

class Dealer {
 public:
  Dealer(const Matrix& labels, Key key) : labels_(labels), stream_(key, 0) {}

  // Takes the strata in order.
  const Dealt& deal(const Stratum& stratum) {
    heartbeat();
    const auto crossing = static_cast<std::size_t>(stratum.crossing);
    for (Order& units : dealt_) units.resize(crossing);
    for (Index part = stratum.first; part < stratum.first + stratum.size(); ++part) {
      const Index unit = part - stratum.first - stratum.single;
      for (const int group : {0, 1}) {
        Order& units = dealt_[group];
        for (auto copies = static_cast<Index>(labels_(part, group)); copies > 0; --copies)
          (unit < 0 ? units.emplace_back() : units[unit / 2]) = next_++;
      }
    }
    for (std::size_t i = 1; i < crossing; ++i) {
      const std::size_t other = below(i + 1);
      for (Order& units : dealt_) std::swap(units[i], units[other]);
    }
    for (Order& units : dealt_) {
      for (std::size_t i = crossing + 1; i < units.size(); ++i)
        std::swap(units[i], units[crossing + below(i + 1 - crossing)]);
    }
    return dealt_;
  }

 private:
  std::size_t below(std::size_t end) {
    return static_cast<std::size_t>(stream_.uniform() * static_cast<double>(end));
  }

  const Matrix& labels_;
  Stream stream_;
  Dealt dealt_;
  std::uint32_t next_ = 0;
};

// One unit of the `lone` group with its matches. One against one, that is the first group.
struct Shape {
  Index matches;
  int lone;

  bool operator<(const Shape& other) const {
    return std::pair(matches, lone) < std::pair(other.matches, other.lone);
  }
};

// Calls `use(shape, places)` for each set of a stratum, with its first place in each group's units.
template <class Use>
void for_each_set(Index crossing, std::array<Index, 2> singles, Index most, Use use) {
  for (Index i = 0; i < crossing; ++i) use(Shape{1, 0}, std::array{i, i});
  const int lone = singles[0] <= singles[1] ? 0 : 1;
  const Index sets = singles[lone];
  for (Index i = 0, first = 0; i < sets; ++i) {
    const Index matches = std::min((singles[1 - lone] + i) / sets, most);
    std::array<Index, 2> places{};
    places[lone] = crossing + i;
    places[1 - lone] = crossing + std::exchange(first, first + matches);
    use(Shape{matches, matches == 1 ? 0 : lone}, places);
  }
}

// Blocks that each have a part in both groups.
Matrix crossing_copies(Index blocks) { return Matrix::Identity(2, 2).replicate(blocks, 1); }

}  // namespace

bool can_be_dealt(const Parts& parts) {
  constexpr double most_units = 1 << 28;
  const double units = parts.copies.sum();
  return !mostly_repeat(units, parts.members()) && units <= most_units;
}

Parts blocks_to_relabel(const Parts& parts, const Matrix& labels, std::uint64_t seed) {
  Index sets = 0;
  for (const Stratum& stratum : parts.strata)
    sets += stratum.crossing + std::ranges::min(stratum.single_units(labels));
  const Index most = std::max(most_matches, matches_in_all / sets);

  struct Stacks {
    Index sets = 0;
    Index count = 0;
    Index first = 0;  // part
  };
  std::map<Shape, Stacks> shapes;
  for (const Stratum& stratum : parts.strata) {
    for_each_set(stratum.crossing, stratum.single_units(labels), most,
                 [&](Shape shape, auto /*places*/) { ++shapes[shape].sets; });
  }
  std::vector<Stratum> strata;
  Matrix copies(0, 2);
  for (auto& [shape, stacks] : shapes) {
    const Index wanted = std::max(freedom / shape.matches, fewest_stacks);
    stacks.count = std::min(ceil_div(wanted * stacks.sets, sets), stacks.sets);
    stacks.first = copies.rows();
    Matrix stack = Matrix::Zero(1 + shape.matches, 2);
    stack(0, shape.lone) = 1;
    stack.col(1 - shape.lone).tail(shape.matches).setOnes();
    copies.conservativeResize(stacks.first + stacks.count * stack.rows(), 2);
    copies.bottomRows(stacks.count * stack.rows()) = stack.replicate(stacks.count, 1);
    if (shape.matches == 1) strata.push_back({.crossing = stacks.count});
    for (Index k = 0; shape.matches > 1 && k < stacks.count; ++k)
      strata.push_back({stacks.first + k * stack.rows(), stack.rows()});
  }

  std::vector<Fate> fates(static_cast<std::size_t>(labels.sum()));
  Dealer dealer(labels, Key(seed, "blocks to relabel"));
  for (const Stratum& stratum : parts.strata) {
    const Dealt& dealt = dealer.deal(stratum);
    for_each_set(stratum.crossing, stratum.single_units(labels), most,
                 [&](Shape shape, auto places) {
                   Stacks& stacks = shapes[shape];
                   Index part = stacks.first + --stacks.sets % stacks.count * (1 + shape.matches);
                   fates[dealt[shape.lone][places[shape.lone]]].part = part;
                   for (Index k = 0; k < shape.matches; ++k)
                     fates[dealt[1 - shape.lone][places[1 - shape.lone] + k]].part = ++part;
                 });
  }
  return parts.regrouped(fates, std::move(strata), std::move(copies));
}

Parts blocks_to_resample(const Parts& parts, std::uint64_t seed) {
  Matrix balanced = parts.copies;
  for (auto uses : balanced.colwise()) parts.balance(uses);
  std::vector<Fate> fates(static_cast<std::size_t>(parts.copies.sum()));
  Dealer dealer(parts.copies, Key(seed, "blocks to resample"));
  Index used = 0;
  for (const Stratum& stratum : parts.strata) {
    const Dealt& units = dealer.deal(stratum);
    const Index blocks = std::min({freedom, std::ssize(units[0]), std::ssize(units[1])});
    for (const int group : {0, 1}) {
      const double total = balanced.col(group).segment(stratum.first, stratum.size()).sum();
      const auto factor = static_cast<float>(total / static_cast<double>(units[group].size()));
      for (Index i = 0, block = 0; i < std::ssize(units[group]); ++i) {
        fates[units[group][i]] = {
            static_cast<std::uint32_t>(2 * ((used + block) % freedom) + group), factor};
        if (++block == blocks) block = 0;
      }
    }
    used += blocks;
  }
  const Index blocks = std::min(used, freedom);
  return parts.regrouped(fates, {{.crossing = blocks}}, crossing_copies(blocks));
}

}  // namespace pwinfer
