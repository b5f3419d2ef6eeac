#include "cli/sample_report.hpp"

#include <fmt/format.h>

#include "io/table/table.hpp"

namespace pwinfer {
namespace {

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_group(const Input::Group& group, double total, bool weighted) {
  std::vector<std::string> details;
  if (weighted) details.push_back("the weight of " + counted(group.rows, "row"));
  if (group.dropped > 0)
    details.push_back(counted(group.dropped, "row") + " dropped: missing values");
  const std::string size = fmt::format("{} {:.12g}", printable(group.name), total);
  return details.empty() ? size : fmt::format("{} ({})", size, fmt::join(details, "; "));
}

// Such as "island, sex (text); year (--exclude)".
std::string describe_ignored(const std::vector<Input::Ignored>& ignored) {
  std::vector<std::pair<std::string, std::vector<std::string>>> by_reason;
  for (const Input::Ignored& entry : ignored) {
    auto same = std::ranges::find(by_reason, entry.reason, &decltype(by_reason)::value_type::first);
    if (same == by_reason.end()) same = by_reason.insert(same, {entry.reason, {}});
    same->second.push_back(printable(entry.column));
  }
  std::string text;
  for (const auto& [reason, columns] : by_reason) {
    text += fmt::format("{}{} ({})", text.empty() ? "" : "; ", listed(columns), reason);
  }
  return text;
}

}  // namespace

std::string rounded(double number) {
  return std::abs(number) >= 1000 && std::abs(number) < 1e9 ? fmt::format("{:.0f}", number)
                                                            : fmt::format("{:.4g}", number);
}

std::string labelled(std::string_view label, const std::string& text) {
  return fmt::format("{:<11}{}\n", label, text);
}

std::string describe_data(const Data& data, const Arguments& arguments) {
  const Input& input = data.input;
  const bool weighted = !arguments.input.weights.empty();
  std::vector<std::string> columns(input.columns.size());
  std::ranges::transform(input.columns, columns.begin(), printable);
  std::string text =
      labelled("Groups", describe_group(input.groups[0], input.samples.r.sum(), weighted) + ", " +
                             describe_group(input.groups[1], input.samples.s.sum(), weighted));
  text += labelled(
      "Columns",
      listed(columns) + (arguments.scale == Scale::sd ? ", in pooled standard deviations" : ""));
  if (!input.ignored.empty()) text += labelled("Ignored", describe_ignored(input.ignored));
  for (const std::string& note : input.notes) text += labelled("Note", note);
  if (arguments.bins) {
    text += labelled("Bins", fmt::format("{} an axis; the two samples' points moved by {} in all",
                                         *arguments.bins, rounded(data.moved)));
  }
  return text;
}

std::string describe_value(const DistanceOptions& options, const Estimate& estimate) {
  return fmt::format("{} W{} = {}", name_of(options.name), options.p, rounded(estimate.value));
}

std::string describe_method(const DistanceOptions& options, const Estimate& estimate) {
  if (options.projections.size() > 0) return counted(estimate.n_projections, "given direction");
  if (estimate.exact) return "exact over all directions";
  return fmt::format("{}; standard error {:.2g}",
                     counted(estimate.n_projections, "random direction"), estimate.standard_error);
}

Json estimate_json(const Data& data, const Arguments& arguments, const Estimate& estimate) {
  Json json{{"distance", name_of(data.options.name)},
            {"p", data.options.p},
            {"k", data.options.k},
            {"lambda", data.options.lambda},
            {"value", estimate.value},
            {"standard_error", estimate.standard_error},
            {"n_projections", estimate.n_projections},
            {"seed", data.options.seed},
            {"columns", data.input.columns},
            {"ignored", Json::object()},
            {"scale", name_of(arguments.scale.value_or(Scale::none))},
            {"notes", data.input.notes}};
  for (const Input::Ignored& entry : data.input.ignored)
    json["ignored"][entry.column] = entry.reason;
  for (const Input::Group& group : data.input.groups) {
    json["groups"].push_back(
        {{"name", group.name}, {"rows", group.rows}, {"dropped", group.dropped}});
  }
  if (arguments.bins) json["moved_by_bins"] = data.moved;
  return json;
}

}  // namespace pwinfer
