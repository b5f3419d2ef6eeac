#include "inference/resampling.hpp"

#include "distance/traits.hpp"
#include "inference/methods.hpp"
#include "inference/quantiles.hpp"

namespace pwinfer {
namespace {

class Resampling {
 public:
  Resampling(const Design& design, const CompareOptions& options, const Execution& execution)
      : design_(design),
        options_(options.distance),
        wanted_(options.inference),
        execution_(execution),
        agenda_(design.r.size()) {}

  Later<TestResult> resample(Comparison& result, TestMethod method) {
    if (method == TestMethod::none && wanted_.interval == IntervalMethod::none) return {};
    const Matrix& points = design_.counts.points;
    const Distance& distance = prepared(points, for_resampling(options_));
    const bool is_testable = is_least_at_equality(options_);
    const bool permutes = is_testable && (method == TestMethod::permutation ||
                                          wanted_.interval == IntervalMethod::slope);

    Later<TestResult> permutations;
    Later<TestResult> test;
    Later<Interval> interval;
    if (permutes) permutations = plan(agenda_, distance, TestMethod::permutation);
    if (permutes && method == TestMethod::permutation) {
      test = permutations;
    } else if (method != TestMethod::none) {
      test =
          plan(agenda_, is_testable ? distance : prepared(points, for_testing(options_)), method);
    }
    if (wanted_.interval != IntervalMethod::none) interval = plan(agenda_, distance, permutations);
    execution_.step("resampling");
    agenda_.run(execution_);
    execution_.step("finishing");

    if (permutations) result.permutations = permutations();
    if (const auto& null = permutations ? permutations : test; null && is_testable)
      result.noise = null().noise;
    if (interval) set_interval(result, interval(), distance.value(design_.r, design_.s), test);
    return test;
  }

 private:
  const Distance& prepared(const Matrix& points, const DistanceOptions& options) {
    return *distances_.emplace_back(prepare_distance(points, options));
  }

  Later<TestResult> plan(Agenda& agenda, const Distance& distance, TestMethod method) const {
    InferenceOptions options = wanted_;
    options.test = method;
    return plan_test(agenda, distance, design_, options, options_.seed);
  }

  Later<Interval> plan(Agenda& agenda, const Distance& distance,
                       const Later<TestResult>& permutations) const {
    return plan_interval(agenda, distance, design_, wanted_, options_.seed, permutations,
                         execution_);
  }

  // Moves the interval from the resampled distance's `centre` to the precise value, and allows for
  // that value's own errors.
  void set_interval(Comparison& result, Interval interval, double centre,
                    const Later<TestResult>& test) {
    // Resamples cannot see the bias of transport in several dimensions between points that never
    // repeat.
    result.lower_end_is_sliced = wanted_.interval == IntervalMethod::slope && interval.lower > 0 &&
                                 is_dense(options_) && design_.counts.points.cols() > 1 &&
                                 is_mostly_singletons(design_.counts);
    const double limit = result.lower_end_is_sliced ? lower_end_on_lines(test) : HUGE_VAL;
    const double margin =
        normal_quantile(wanted_.level) * result.estimate.standard_error + result.data.moved;
    const double shift = result.estimate.value - centre;
    interval.lower = std::min(interval.lower, limit);
    if (interval.lower > 0) interval.lower = std::max(interval.lower + shift - margin, 0.0);
    interval.upper = std::max(interval.upper + shift + margin, interval.lower);
    interval.lower = std::min(interval.lower, limit);
    result.interval = std::move(interval);
  }

  double lower_end_on_lines(const Later<TestResult>& test) {
    execution_.step("resampling on lines");
    const Minorant lines = on_lines(options_, design_.counts.points.cols());
    const Distance& distance = prepared(design_.counts.points, lines.options);
    const Interval interval = run_alone(distance, execution_, [&](Agenda& agenda) {
      return plan(agenda, distance,
                  lines.is_tested && test ? test : plan(agenda, distance, TestMethod::permutation));
    });
    const double error = distance.estimate(design_.r, design_.s).standard_error;
    return std::max(interval.lower - normal_quantile(wanted_.level) * error, 0.0) / lines.factor;
  }

  const Design& design_;
  const DistanceOptions& options_;
  const InferenceOptions& wanted_;
  const Execution& execution_;
  std::vector<std::unique_ptr<Distance>> distances_;
  Agenda agenda_;
};

}  // namespace

std::optional<TestResult> resample_distance(const Design& design, const CompareOptions& options,
                                            TestMethod method, const Execution& execution,
                                            Comparison& result) {
  Resampling resampling(design, options, execution);
  const Later<TestResult> test = resampling.resample(result, method);
  return test ? std::optional(test()) : std::nullopt;
}

}  // namespace pwinfer
