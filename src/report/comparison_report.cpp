#include "report/comparison_report.hpp"

#include <fmt/format.h>

namespace pwinfer {
namespace {

std::string describe_test(const InferenceOptions& options, const Comparison& result) {
  const std::string method = name_of(options.test) + (result.blur ? " at lambda = 0" : "");
  if (result.standardized_test) {
    return labelled("Differ?", fmt::format("p = {:.3g} ({}; twice the smaller of two)",
                                           *result.p_value, method)) +
           labelled("",
                    fmt::format("the columns' spreads differ widely: p = {:.3g} in their units, "
                                "and {:.3g} in standard deviations",
                                result.test->p_value, result.standardized_test->p_value));
  }
  const auto as_large =
      std::lround(*result.p_value * static_cast<double>(options.resamples + 1)) - 1;
  return labelled(
      "Differ?", fmt::format("p = {:.3g} ({}; {} of {} as large)", *result.p_value, method,
                             as_large == 0 ? "none" : std::to_string(as_large), options.resamples));
}

std::string describe_blur(const DistanceOptions& options, const Blur& blur) {
  return labelled(
      "", fmt::format(
              "each sample against itself gives {} and {}; lambda = {} beside a median cost of {}",
              rounded(blur.self_values[0]), rounded(blur.self_values[1]), options.lambda,
              rounded(blur.median_cost, 2)));
}

std::string describe_size(const CompareOptions& options, const Comparison& result) {
  std::string text = describe_value(options.distance, result.estimate);
  if (result.interval) {
    text += fmt::format(", {:.12g}% interval [{}, {}]", 100 * options.inference.level,
                        rounded(result.interval->lower), rounded(result.interval->upper));
  }
  if (result.noise) text += "; sampling noise alone gives about " + rounded(*result.noise, 2);
  text = labelled("How much?", text);
  if (result.interval && std::isinf(result.interval->upper)) {
    text += labelled(
        "", "no upper end: a few far observations dominate; try a smaller -p, or logarithms");
  }
  if (result.lower_end_is_sliced) {
    text += labelled(
        "", "few points repeat, so the value is biased upward; the lower end comes from lines");
  }
  if (result.blur) text += describe_blur(options.distance, *result.blur);
  if (result.interval && options.inference.interval != IntervalMethod::slope) {
    text += labelled("", fmt::format("the {} interval often misses the true distance",
                                     name_of(options.inference.interval)));
  }
  return text;
}

}  // namespace

std::string comparison_text(const Request& request, const Comparison& result) {
  std::string text = describe_data(request, result.data.moved) + "\n";
  if (result.test) text += describe_test(request.options.inference, result);
  text += describe_size(request.options, result);
  if (result.estimate.value > 0) {
    text += labelled(
        "Where?", describe_loadings(request.input.columns, result.loadings(), result.frame.cols()) +
                      (result.frame_is_standardized ? ", in standard deviations" : ""));
  }
  return text + labelled("Method", describe_method(request.options.distance, result.estimate));
}

Json comparison_json(const Request& request, const Comparison& result) {
  const InferenceOptions& options = request.options.inference;
  const auto or_null = [](std::optional<double> number) { return number ? Json(*number) : Json(); };
  Json json = estimate_json(request, {result.estimate, result.data.moved});
  json["n"] = result.sizes.n;
  json["m"] = result.sizes.m;
  json["test"] = name_of(options.test);
  json["p_value"] = or_null(result.p_value);
  if (result.standardized_test) {
    json["p_values"] = {{"none", result.test->p_value}, {"sd", result.standardized_test->p_value}};
  }
  json["interval_method"] = name_of(options.interval);
  json["interval"] =
      result.interval ? Json{result.interval->lower, result.interval->upper} : Json();
  json["level"] = options.level;
  json["resamples"] = options.resamples;
  json["noise"] = or_null(result.noise);
  const Vector loadings = result.loadings();
  for (Index j = 0; j < loadings.size(); ++j)
    json["loadings"][request.input.columns[j]] = loadings[j];
  json["loadings_standardized"] = result.frame_is_standardized;
  if (result.blur) {
    json["self_values"] = result.blur->self_values;
    json["median_cost"] = result.blur->median_cost;
  }
  return json;
}

}  // namespace pwinfer
