#include "core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "pwinfer/report.hpp"

namespace pwinfer {
namespace {

using Parts = std::vector<std::string>;

// A few significant digits, with no exponent at everyday sizes.
std::string rounded(const Item& item, int digits = 4) {
  const double number = item.as<double>();
  const bool is_long = std::abs(number) >= std::pow(10, digits - 1) && std::abs(number) < 1e9;
  return is_long ? fmt::format("{:.0f}", number) : fmt::format("{:.{}g}", number, digits);
}

std::string line(std::string_view label, const std::string& text) {
  return fmt::format("{:<11}{}\n", label, text);
}

std::string in_brackets(const Parts& parts, std::string_view separator) {
  return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, separator));
}

std::string group_text(const Item& group) {
  const Index rows = group["rows"].as<Index>();
  auto size = static_cast<double>(rows);
  Parts details;
  if (group["given_size"]) {
    size = static_cast<double>(group["given_size"].as<Index>());
    details.push_back("the size given for " + counted(rows, "row"));
  } else if (group["weight"]) {
    size = group["weight"].as<double>();
    details.push_back("the weight of " + counted(rows, "row"));
  }
  if (const Index dropped = group["dropped"].as<Index>(); dropped > 0)
    details.push_back(counted(dropped, "row") + " dropped: missing values");
  // The largest size has 13 digits.
  return fmt::format("{} {:.13g}{}", printable(group["name"].as<std::string>()), size,
                     in_brackets(details, "; "));
}

// Such as "island, sex (text); year (--exclude)".
std::string ignored_text(const Description& ignored) {
  std::vector<std::pair<std::string, Parts>> by_reason;
  for (const Field& entry : ignored.fields) {
    const auto& reason = entry.item.as<std::string>();
    auto same = std::ranges::find(by_reason, reason, &decltype(by_reason)::value_type::first);
    if (same == by_reason.end()) same = by_reason.insert(same, {reason, {}});
    same->second.push_back(printable(entry.name));
  }
  Parts parts;
  for (const auto& [reason, columns] : by_reason)
    parts.push_back(fmt::format("{} ({})", listed(columns), reason));
  return fmt::format("{}", fmt::join(parts, "; "));
}

Parts column_names(const Description& result) {
  Parts names;
  for (const Item& name : result["columns"].as<List>())
    names.push_back(printable(name.as<std::string>()));
  return names;
}

// Such as "160 clusters by School: 70 in Catholic, 90 in Public".
std::string units_text(const Description& result) {
  const Item& design = result["design"];
  const auto& kind = design["kind"].as<std::string>();
  if (kind == "independent" || kind == "strata") return "independent rows";
  const std::string by = design["column"] ? " by " + printable(design["column"].as<std::string>())
                                          : " in the rows' order";
  const Index crossing = design["units_in_both_groups"].as<Index>();
  Parts places;
  if (crossing > 0 && kind != "paired")
    places.push_back(fmt::format("{} in both groups", crossing));
  for (const int side : {0, 1}) {
    const Index own = design["units_in_one_group"].as<List>()[side].as<Index>();
    const std::string name = printable(result["groups"].as<List>()[side]["name"].as<std::string>());
    if (own > 0)
      places.push_back(
          fmt::format("{} {}in {}", own, kind == "paired" ? "with no partner " : "", name));
  }
  const Index units = design["units"].as<Index>();
  if (kind == "paired") return counted(crossing, "pair") + by + in_brackets(places, ", ");
  if (kind == "cluster") return counted(units, "cluster") + by + in_brackets(places, ", ");
  return fmt::format("a series{}, as {} of about {}{}", by, counted(units, "block"),
                     counted(design["block_length"].as<Index>(), "row"), in_brackets(places, ", "));
}

std::string design_line(const Description& result) {
  const Item& design = result["design"];
  if (!design) return "";
  std::string text = units_text(result);
  if (design["reason"])
    text += fmt::format("; found from {} (--independent overrides)",
                        design["reason"].as<std::string>());
  if (design["survey_weights"]) text += ", with survey weights";
  if (const Item& strata = design["strata"]) {
    const Index used = strata["used"].as<Index>();
    text += fmt::format(", within {} {} by {}", used, used == 1 ? "stratum" : "strata",
                        printable(strata["column"].as<std::string>()));
    if (const Index dropped = strata["dropped"].as<Index>(); dropped > 0) {
      text += fmt::format("; {} with one group left out ({})", dropped,
                          counted(strata["dropped_rows"].as<Index>(), "row"));
    }
  }
  text = line("Design", text);
  if (const Index rows = design["unmatched_rows"].as<Index>(); rows > 0 && result["p_value"])
    text += line(
        "", fmt::format("the test leaves out {} at random, so that the groups' units match in size",
                        counted(rows, "row")));
  return text;
}

// Those that only the test takes.
std::string categories_text(const Description& result) {
  Parts names;
  for (const Field& column : result["kinds"].as<Description>().fields) {
    if (column.item.as<std::string>() == "category" && !result["ignored"][column.name])
      names.push_back(printable(column.name));
  }
  return names.empty() ? "" : "; categories " + listed(names);
}

// Which rows and columns were used, and which were not.
std::string data_lines(const Description& result) {
  const List& groups = result["groups"].as<List>();
  const bool is_scaled = result["scale"].as<std::string>() == "sd";
  std::string text = line("Groups", group_text(groups[0]) + ", " + group_text(groups[1]));
  text += design_line(result);
  text += line("Columns", listed(column_names(result)) +
                              (is_scaled ? ", in pooled standard deviations" : "") +
                              categories_text(result));
  if (const auto& ignored = result["ignored"].as<Description>(); !ignored.fields.empty())
    text += line("Ignored", ignored_text(ignored));
  for (const Item& note : result["notes"].as<List>()) text += line("Note", note.as<std::string>());
  if (result["moved_by_bins"]) {
    text += line("Bins", fmt::format("{} an axis; the two samples' points moved by {} in all",
                                     result["bins"].as<Index>(), rounded(result["moved_by_bins"])));
  }
  return text;
}

// Such as "sliced W2 = 1.019".
std::string value_text(const Description& result) {
  Parts details;
  if (const Index k = result["k"].as<Index>(); k > 1) details.push_back(fmt::format("k = {}", k));
  if (const double lambda = result["lambda"].as<double>(); lambda > 0)
    details.push_back(fmt::format("lambda = {}", lambda));
  return fmt::format("{} W{}{} = {}", result["distance"].as<std::string>(),
                     result["p"].as<double>(), in_brackets(details, ", "),
                     rounded(result["value"]));
}

std::string method_text(const Description& result) {
  const std::string frame = result["k"].as<Index>() == 1 ? "direction" : "frame";
  const Index count = result["n_projections"].as<Index>();
  if (result["distance"].as<std::string>() == "wasserstein") return "no projection";
  if (result["frame"]) {
    const Index starts = result["starts"].as<Index>();
    return starts == 0 ? "the global maximum"
                       : fmt::format("converged; {} of {} starts agree",
                                     result["agreeing_starts"].as<Index>(), starts);
  }
  if (result["frames_are_given"]) return counted(count, "given " + frame);
  if (result["is_exact"]) return fmt::format("exact over all {}s", frame);
  return fmt::format("{}; standard error {:.2g}", counted(count, "random " + frame),
                     result["standard_error"].as<double>());
}

// The columns in the order of their parts in a frame: the first `count`, or all.
std::string loadings_text(const Description& result, const Matrix& frame, std::size_t count = 0) {
  const Vector loadings = frame.cols() == 1 ? Vector(frame) : frame.rowwise().norm();
  std::vector<std::pair<double, std::string>> columns;
  for (const std::string& name : column_names(result))
    columns.emplace_back(loadings[std::ssize(columns)], name);
  std::ranges::stable_sort(columns, std::greater(), [](auto& own) { return std::abs(own.first); });
  if (count > 0) columns.resize(count);
  Parts items;
  for (const auto& [loading, name] : columns) {
    const double shown = std::abs(loading) < 0.005 ? 0 : loading;
    items.push_back(frame.cols() == 1 ? fmt::format("{} {:+.2f}", name, shown)
                                      : fmt::format("{} {:.2f}", name, shown));
  }
  return listed(items);
}

std::string distance_lines(const Description& result) {
  std::string text = line("Distance", value_text(result));
  const Matrix frame = result["frame"] ? result["frame"].as<Matrix>() : Matrix();
  for (Index j = 0; j < frame.cols(); ++j)
    text += line(j == 0 ? "Frame" : "", loadings_text(result, frame.col(j)));
  return text;
}

std::string test_lines(const Description& result) {
  if (!result["p_value"]) return "";
  const double p_value = result["p_value"].as<double>();
  const auto& test = result["test"].as<std::string>();
  const Index draws = result["null"].as<Vector>().size();
  const auto as_large = std::lround(p_value * static_cast<double>(draws + 1)) - 1;
  return line(
      "Differ?",
      fmt::format(
          "{}: p = {:.3g} ({}{}; {} of {} as large)",
          result["rejects"]      ? "yes"
          : result["can_reject"] ? "not shown"
                                 : "cannot tell",
          p_value, test, result["self_values"] && test != "combined" ? " at lambda = 0" : "",
          as_large == 0 ? "none" : std::to_string(as_large),
          result["is_exhaustive"] ? fmt::format("all {} others", draws) : std::to_string(draws)));
}

// A large p-value then says nothing about the groups.
std::string floor_line(const Description& result) {
  if (result["can_reject"]) return "";
  const double alpha = 1 - result["level"].as<double>();
  const Item& smallest = result["smallest_p_value"];
  const auto& kind = result["design"]["kind"].as<std::string>();
  const char* unit = kind == "paired"    ? "pair"
                     : kind == "cluster" ? "cluster"
                     : kind == "series"  ? "block"
                                         : "observation";
  const std::string cause = result["is_exhaustive"]
                                ? counted(result["units"].as<Index>(), unit)
                                : counted(result["resamples"].as<Index>(), "resample");
  return line("", fmt::format("{} cannot reach the {:.3g}% level; the least possible is p = {:.3g}",
                              cause, 100 * alpha, smallest.as<double>()));
}

std::string size_lines(const Description& result) {
  std::string text = value_text(result);
  if (result["interval"]) {
    text += fmt::format(", {:.12g}% interval [{}, {}]", 100 * result["level"].as<double>(),
                        rounded(result["lower"]), rounded(result["upper"]));
  }
  if (result["noise"]) text += "; sampling noise alone gives about " + rounded(result["noise"], 2);
  text = line("How much?", text);
  if (result["interval"] && std::isinf(result["upper"].as<double>()))
    text +=
        line("", "no upper end: a few far observations dominate; try a smaller p, or logarithms");
  if (result["interval"] && result["rejects"] && result["lower"].as<double>() == 0)
    text += line("",
                 "the interval starts at 0, because the test sees differences that are too small "
                 "for this distance to tell from noise");
  if (result["lower_end_is_sliced"]) {
    text += line(
        "", "few points repeat, so the value is biased upward; the lower end comes from lines");
  }
  if (const Item& own = result["self_values"]) {
    text += line("", fmt::format("each sample against itself gives {} and {}; lambda = {} beside a "
                                 "median cost of {}",
                                 rounded(own.as<List>()[0]), rounded(own.as<List>()[1]),
                                 result["lambda"].as<double>(), rounded(result["median_cost"], 2)));
  }
  const auto& method = result["interval_method"].as<std::string>();
  if (result["interval"] && method != "slope")
    text += line("", fmt::format("the {} interval often misses the true distance", method));
  return text;
}

// Such as "higher in Catholic by 0.41 sd [0.3, 0.52]".
std::string difference_text(const Item& test) {
  const auto& kind = test["difference"].as<std::string>();
  const std::string group = test["larger_in"] ? printable(test["larger_in"].as<std::string>()) : "";
  const std::string size = rounded(test["distance"], 2);
  std::string text =
      kind == "shape"      ? fmt::format("another shape, by {} sd", size)
      : kind == "location" ? fmt::format("higher in {} by {} sd", group, size)
      : kind == "spread"
          ? fmt::format("more spread in {} by {} sd", group, size)
          : fmt::format(
                "more often {} in {}, share {}",
                kind == "missing" ? kind : "'" + printable(test["level"].as<std::string>()) + "'",
                group, size);
  if (const Item& ends = test["interval"])
    text +=
        fmt::format(" [{}, {}]", rounded(ends.as<List>()[0], 2), rounded(ends.as<List>()[1], 2));
  return text;
}

std::string column_lines(const List& tests) {
  constexpr std::ptrdiff_t most_shown = 12;
  const auto found =
      std::ranges::count_if(tests, [](const Item& test) { return bool(test["is_significant"]); });
  const auto name_of = [](const Item& test) { return printable(test["column"].as<std::string>()); };
  const auto shown = std::span(tests).first(std::min(found, most_shown));
  std::array<std::size_t, 2> widths{};
  for (const Item& test : shown)
    widths = {std::max(widths[0], name_of(test).size()),
              std::max(widths[1], difference_text(test).size())};
  std::string text;
  for (const Item& test : shown) {
    text += line(text.empty() ? "Where?" : "",
                 fmt::format("{:<{}}   {:<{}}   p = {:.3g}", name_of(test), widths[0],
                             difference_text(test), widths[1], test["p_value"].as<double>()));
  }
  if (found > most_shown)
    text += line(
        "", counted(found - most_shown, "more column") + " differ; see column_tests in --json");
  if (const Index rest = std::ssize(tests) - found; rest > 0)
    text += line("", "no difference is shown in " + counted(rest, "other column"));
  return text;
}

std::string joint_lines(const Description& result) {
  static const std::map<std::string, std::string> meanings{
      {"shifts", "small shifts in several columns"},
      {"one column", "a shift or spread in a few columns, too weak to say which"},
      {"shapes", "small changes of spread or shape in several columns"},
      {"overall spread", "how far the rows lie from the centre"},
      {"direction", "a shift along a combination of columns"},
      {"correlations", "the columns' correlations"},
      {"one pair", "how two columns go together"},
      {"local structure", "where the rows gather"},
      {"distance", "the distance itself"}};
  const auto& evidence = result["evidence"].as<std::string>();
  const bool has_one_column = result["columns"].as<List>().size() == 1;
  std::string text =
      line("Where?", (has_one_column ? "in no plain shift or spread; "
                                     : "in no single column, but in the joint distribution; ") +
                         ("most evidence is for " + meanings.at(evidence)));
  if (const Item& direction = result["direction"]) {
    Vector parts(direction.as<Description>().fields.size());
    std::ranges::transform(direction.as<Description>().fields, parts.begin(),
                           [](const Field& part) { return part.item.as<double>(); });
    text += line("", "along " + loadings_text(result, parts, evidence == "one pair" ? 2 : 0) +
                         ", in standard deviations");
  } else if (evidence == "distance" && result["frame"]) {
    text += line("", "along " + loadings_text(result, result["frame"].as<Matrix>()));
  }
  return text;
}

std::string where_lines(const Description& result) {
  if (result["p_value"] && !result["rejects"]) return "";
  if (const Item& tests = result["column_tests"])
    return tests.as<List>()[0]["is_significant"] ? column_lines(tests.as<List>())
                                                 : joint_lines(result);
  if (result["value"].as<double>() == 0) return "";
  std::string text = line("Where?", loadings_text(result, result["fitted_frame"].as<Matrix>()));
  if (result["loadings_join_means"])
    text += line("", "the search for a direction did not converge; this one joins the two means");
  return text;
}

}  // namespace

std::string to_text(const Description& result) {
  return data_lines(result) + "\n" +
         (result["test"]
              ? test_lines(result) + floor_line(result) + size_lines(result) + where_lines(result)
              : distance_lines(result)) +
         line("Method", method_text(result));
}

}  // namespace pwinfer
