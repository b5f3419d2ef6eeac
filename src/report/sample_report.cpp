#include "report/sample_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "io/table/table.hpp"

namespace pwinfer {
namespace {

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// The size is the weights' total, unless it was given.
std::string describe_group(const Request& request, int side) {
  const Input::Group& group = request.input.groups[side];
  const std::optional<Sizes>& sizes = request.options.preparation.sizes;
  const double total = sizes ? static_cast<double>(side == 0 ? sizes->n : sizes->m)
                             : (side == 0 ? request.samples.r : request.samples.s).sum();
  std::vector<std::string> details;
  if (sizes) {
    details.push_back("the size given for " + counted(group.rows, "row"));
  } else if (request.weighted) {
    details.push_back("the weight of " + counted(group.rows, "row"));
  }
  if (group.dropped > 0)
    details.push_back(counted(group.dropped, "row") + " dropped: missing values");
  // The largest size has 13 digits.
  const std::string size = fmt::format("{} {:.13g}", printable(group.name), total);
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

std::string rounded(double number, int digits) {
  const bool is_long = std::abs(number) >= std::pow(10, digits - 1) && std::abs(number) < 1e9;
  return is_long ? fmt::format("{:.0f}", number) : fmt::format("{:.{}g}", number, digits);
}

std::string labelled(std::string_view label, const std::string& text) {
  return fmt::format("{:<11}{}\n", label, text);
}

std::string describe_data(const Request& request, double moved) {
  const Input& input = request.input;
  std::vector<std::string> columns(input.columns.size());
  std::ranges::transform(input.columns, columns.begin(), printable);
  std::string text =
      labelled("Groups", describe_group(request, 0) + ", " + describe_group(request, 1));
  text += labelled("Columns", listed(columns) + (request.options.preparation.scale == Scale::sd
                                                     ? ", in pooled standard deviations"
                                                     : ""));
  if (!input.ignored.empty()) text += labelled("Ignored", describe_ignored(input.ignored));
  for (const std::string& note : input.notes) text += labelled("Note", note);
  if (request.options.preparation.bins) {
    text += labelled("Bins", fmt::format("{} an axis; the two samples' points moved by {} in all",
                                         *request.options.preparation.bins, rounded(moved)));
  }
  return text;
}

std::string describe_value(const DistanceOptions& options, const Estimate& estimate) {
  std::vector<std::string> details;
  if (options.k > 1) details.push_back(fmt::format("k = {}", options.k));
  if (options.lambda > 0) details.push_back(fmt::format("lambda = {}", options.lambda));
  return fmt::format("{} W{}{} = {}", name_of(options.name), options.p,
                     details.empty() ? "" : fmt::format(" ({})", fmt::join(details, ", ")),
                     rounded(estimate.value));
}

std::string describe_method(const DistanceOptions& options, const Estimate& estimate) {
  const std::string_view frame = options.k == 1 ? "direction" : "frame";
  if (options.name == DistanceName::wasserstein) return "no projection";
  if (estimate.starts > 0)
    return fmt::format("converged; {} of {} starts agree", estimate.agreeing_starts,
                       estimate.starts);
  if (estimate.frame.size() > 0) return "the global maximum";
  if (options.projections.size() > 0)
    return counted(estimate.n_projections, fmt::format("given {}", frame));
  if (estimate.exact) return fmt::format("exact over all {}s", frame);
  return fmt::format("{}; standard error {:.2g}",
                     counted(estimate.n_projections, fmt::format("random {}", frame)),
                     estimate.standard_error);
}

std::string describe_loadings(const std::vector<std::string>& columns, const Vector& loadings,
                              Index k) {
  std::vector<Index> order(columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](Index j) { return std::abs(loadings[j]); });
  std::vector<std::string> items;
  items.reserve(order.size());
  for (const Index j : order) {
    const double loading = std::abs(loadings[j]) < 0.005 ? 0 : loadings[j];
    items.push_back(printable(columns[j]) +
                    (k == 1 ? fmt::format(" {:+.2f}", loading) : fmt::format(" {:.2f}", loading)));
  }
  return listed(items);
}

std::string estimate_text(const Request& request, const Measurement& result) {
  const Estimate& estimate = result.estimate;
  const DistanceOptions& options = request.options.distance;
  std::string text = describe_data(request, result.moved) + "\n" +
                     labelled("Distance", describe_value(options, estimate));
  for (Index j = 0; j < estimate.frame.cols(); ++j) {
    text += labelled(j == 0 ? "Frame" : "",
                     describe_loadings(request.input.columns, estimate.frame.col(j), 1));
  }
  return text + labelled("Method", describe_method(options, estimate));
}

Json estimate_json(const Request& request, const Measurement& result) {
  const Estimate& estimate = result.estimate;
  Json json{{"distance", name_of(request.options.distance.name)},
            {"p", request.options.distance.p},
            {"k", request.options.distance.k},
            {"lambda", request.options.distance.lambda},
            {"value", estimate.value},
            {"standard_error", estimate.standard_error},
            {"n_projections", estimate.n_projections},
            {"seed", request.options.distance.seed},
            {"columns", request.input.columns},
            {"ignored", Json::object()},
            {"scale", name_of(request.options.preparation.scale.value_or(Scale::none))},
            {"notes", request.input.notes}};
  for (const Input::Ignored& entry : request.input.ignored)
    json["ignored"][entry.column] = entry.reason;
  for (const Input::Group& group : request.input.groups) {
    json["groups"].push_back(
        {{"name", group.name}, {"rows", group.rows}, {"dropped", group.dropped}});
  }
  if (estimate.frame.size() > 0) {
    for (const auto row : estimate.frame.rowwise())
      json["frame"].push_back(std::vector(row.begin(), row.end()));
    json["starts"] = estimate.starts;
    json["agreeing_starts"] = estimate.agreeing_starts;
    json["converged"] = true;  // a search that does not converge is an error
  }
  if (request.options.preparation.bins) json["moved_by_bins"] = result.moved;
  return json;
}

}  // namespace pwinfer
