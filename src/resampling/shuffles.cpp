#include "resampling/shuffles.hpp"

#include "core/sampler.hpp"

namespace pwinfer {
namespace {

using Stratum = Parts::Stratum;
using Uses = Eigen::Ref<Vector>;

auto singles_of(const Parts& parts, const Stratum& stratum) {
  return parts.copies.middleRows(stratum.first, stratum.single);
}

// The ways to split units into groups of those sizes, or some number above `most`.
double splits(std::array<Index, 2> sizes, Index most) {
  const auto [smaller, larger] = std::minmax(sizes[0], sizes[1]);
  double ways = 1;
  for (Index i = 1; i <= smaller && ways <= static_cast<double>(most); ++i)
    ways = ways * static_cast<double>(larger + i) / static_cast<double>(i);
  return ways;
}

// The uses of a crossing unit's two parts.
void set_crossing(Uses first, Uses second, const Stratum& stratum, Index unit, double kept,
                  double swapped) {
  const Index part = stratum.first + stratum.single + 2 * unit;
  first[part] = second[part + 1] = kept;
  first[part + 1] = second[part] = swapped;
}

// Split number `rank` in lexicographic order, where the first group's units come first.
void deal_by_rank(const Parts& parts, const Stratum& stratum, Index rank, Index ways, Uses first,
                  Uses second) {
  const auto sizes = stratum.single_units(parts.copies);
  Index wanted = sizes[0];
  Index left = sizes[0] + sizes[1];
  first.segment(stratum.first, stratum.single).setZero();
  second.segment(stratum.first, stratum.single).setZero();
  for (const int group : {0, 1}) {
    for (Index part = stratum.first; part < stratum.first + stratum.single; ++part) {
      for (auto copies = static_cast<Index>(parts.copies(part, group)); copies > 0; --copies) {
        const Index ways_with_it = ways * wanted / left--;
        const bool is_taken = rank < ways_with_it;
        (is_taken ? first : second)[part] += 1;
        wanted -= static_cast<Index>(is_taken);
        rank -= is_taken ? 0 : ways_with_it;
        ways = is_taken ? ways_with_it : ways - ways_with_it;
      }
    }
  }
}

std::optional<Sampler> with_replacement(const Vector& copies) {
  const auto size = static_cast<Index>(copies.sum());
  return size == 0 ? std::nullopt
                   : std::optional(Sampler::with_replacement(normalized(copies), size));
}

void draw(const std::optional<Sampler>& sampler, Streams& random, Uses uses) {
  if (sampler) return sampler->draw(random.main, random.spare, uses);
  uses.setZero();
}

// Draws in which `move(stratum, its entry of the tools, random, first, second)` moves each stratum.
template <class Tools, class Move>
Draw by_stratum(const Parts& parts, Key key, std::vector<Tools> tools, Move move) {
  const auto shared = std::make_shared<const std::vector<Tools>>(std::move(tools));
  return seeded(key, [&parts, shared, move](Streams& random, Weights first, Weights second) {
    for (std::size_t h = 0; h < shared->size(); ++h)
      move(parts.strata[h], (*shared)[h], random, first, second);
  });
}

}  // namespace

Index count_relabellings(const Parts& parts, Index most) {
  double ways = 1;
  for (const Stratum& stratum : parts.strata)
    ways *= splits(stratum.single_units(parts.copies), most) * std::exp2(stratum.crossing);
  return static_cast<Index>(std::min(ways, static_cast<double>(most)));
}

bool can_exchange_groups(const Parts& parts) {
  return std::ranges::all_of(parts.strata, [&](const Stratum& stratum) {
    const auto sizes = stratum.single_units(parts.copies);
    return sizes[0] == sizes[1];
  });
}

Draw random_relabellings(const Parts& parts, std::uint64_t seed) {
  struct Dealer {
    Vector pooled;
    bool draws_first;  // the smaller group is drawn, and the other takes the rest
    std::optional<Sampler> sampler;
  };
  std::vector<Dealer> dealers;
  for (const Stratum& stratum : parts.strata) {
    const auto [n, m] = stratum.single_units(parts.copies);
    Dealer& dealer =
        dealers.emplace_back(Dealer{singles_of(parts, stratum).rowwise().sum(), n <= m});
    if (n > 0 && m > 0)
      dealer.sampler = Sampler::without_replacement(dealer.pooled, std::min(n, m));
  }
  return by_stratum(
      parts, Key(seed, "permutations"), std::move(dealers),
      [](const Stratum& stratum, const Dealer& dealer, Streams& random, Uses first, Uses second) {
        const Uses drawn =
            (dealer.draws_first ? first : second).segment(stratum.first, stratum.single);
        draw(dealer.sampler, random, drawn);
        (dealer.draws_first ? second : first).segment(stratum.first, stratum.single) =
            dealer.pooled - drawn;
        random.main.draw(stratum.crossing, [&](Index unit, std::uint32_t bits) {
          set_crossing(first, second, stratum, unit, bits & 1, ~bits & 1);
        });
      });
}

Draw other_relabellings(const Parts& parts) {
  return [&parts](Index index, Weights first, Weights second) {
    // The digits of this number say what moves, and 0 would move nothing.
    Index digits = index + 1;
    for (const Stratum& stratum : parts.strata) {
      const auto ways =
          static_cast<Index>(splits(stratum.single_units(parts.copies), limits::replications));
      deal_by_rank(parts, stratum, digits % ways, ways, first, second);
      digits /= ways;
      for (Index unit = 0; unit < stratum.crossing; ++unit, digits /= 2) {
        const auto swapped = static_cast<double>(digits % 2);
        set_crossing(first, second, stratum, unit, 1 - swapped, swapped);
      }
    }
  };
}

Draw bootstrap(const Parts& parts, std::uint64_t seed) {
  using Samplers = std::array<std::optional<Sampler>, 3>;
  std::vector<Samplers> samplers;
  for (const Stratum& stratum : parts.strata) {
    const auto singles = singles_of(parts, stratum);
    samplers.push_back({with_replacement(singles.col(0)), with_replacement(singles.col(1)),
                        with_replacement(Vector::Ones(stratum.crossing))});
  }
  return by_stratum(
      parts, Key(seed, "samples"), std::move(samplers),
      [](const Stratum& stratum, const Samplers& own, Streams& random, Uses first, Uses second) {
        draw(own[0], random, first.segment(stratum.first, stratum.single));
        draw(own[1], random, second.segment(stratum.first, stratum.single));
        Vector counts(stratum.crossing);
        draw(own[2], random, counts);
        for (Index unit = 0; unit < stratum.crossing; ++unit)
          set_crossing(first, second, stratum, unit, counts[unit], 0);
      });
}

}  // namespace pwinfer
