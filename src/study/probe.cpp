#include "study/probe.hpp"

#include <fmt/format.h>

#include "pwinfer/laws.hpp"
#include "pwinfer/version.hpp"
#include "study/spaces.hpp"

namespace pwinfer {

std::string build_signature() {
  const Samples space = make_population({"slab", 1}, 1, 1);
  Key key(0, "probe");
  for (const DistanceOptions& options : {
           DistanceOptions{.p = 1.5, .n_projections = 3},
           DistanceOptions{.name = DistanceName::wasserstein},
           DistanceOptions{.name = DistanceName::prw, .lambda = 1e-6, .search = Search::quick},
       }) {
    const auto distance = prepare_distance(space.points, options);
    key = key.with(finite_sample_law(*distance, space.r, space.s, {100, 100'000'000'000}, {}, {8}))
              .with(limit_law(*distance, space.r, space.s, {1, 1}, {8}));
  }
  const Record facts = build_facts();
  return fmt::format("{} on {} ({:08x})", version(),
                     std::get<std::string>(*find(facts, "instruction_set")), key.bits() >> 32U);
}

}  // namespace pwinfer
