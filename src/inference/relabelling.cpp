#include "inference/relabelling.hpp"

#include "distance/traits.hpp"
#include "inference/combined/bound.hpp"
#include "inference/methods.hpp"
#include "inference/stages.hpp"

namespace pwinfer {
namespace {

// With fewer rows, blocks save the combined test no time.
constexpr Index rows_for_blocks = 8192;

TestResult permute_distance(const DataSet& data, const Design& tested, const Moves& relabellings,
                            const DistanceOptions& options, const Execution& execution) {
  execution.step("permuting the distance");
  const auto& [points, r, s] = tested.counts;
  const Matrix placed = data.tested ? points(Eigen::seqN(0, r.size()), data.places) : Matrix();
  const Gauge gauge(data.tested ? placed : points, r + s, for_testing(options),
                    std::array{&relabellings});
  return run_alone(gauge.size(), execution, [&](Agenda& agenda) {
    return plan_permutations(agenda, gauge, relabellings, tested.sizes);
  });
}

}  // namespace

Moves relabellings_for(const Design& design, const CompareOptions& options, Draws draws) {
  const bool has_cells = options.inference.test == TestMethod::combined ||
                         is_sliced(options.distance, design.counts.points.cols());
  return design.permutations(draws, has_cells ? rows_for_blocks : Design::never);
}

CombinedTest test_by_relabelling(const DataSet& data, const Design& tested, const OwnTest* own,
                                 const CompareOptions& options, const Execution& execution) {
  const bool is_combined = options.inference.test == TestMethod::combined;
  const std::vector<Mark>& marks = (data.tested ? *data.tested : data).marks;
  CombinedTest found;
  const auto test = [&](Draws draws) {
    OwnTest distance = own != nullptr ? *own : OwnTest{relabellings_for(tested, options, draws)};
    if (own == nullptr && (!is_combined || distance_joins(options)))
      distance.result =
          permute_distance(data, tested, distance.relabellings, options.distance, execution);
    if (!is_combined) return distance.result;
    execution.step("testing");
    found = combined_test(tested, distance.relabellings, marks, draws.seed,
                          distance_joins(options) ? &distance.result : nullptr, execution);
    return found.test;
  };
  const std::function<double()> bound = [&] {
    return bound_on_p_value(tested, marks, options.inference.stages_seed.value_or(0));
  };
  TestResult last =
      test_in_stages(options.inference, options.distance.seed, test, is_combined ? bound : nullptr);
  found.test = std::move(last);
  return found;
}

}  // namespace pwinfer
