#include <algorithm>
#include <map>

#include "pwinfer/report.hpp"
#include "report/lines.hpp"

namespace pwinfer {
namespace {

using namespace report;

// Such as "sliced W2 = 1.019".
std::string value_text(const Description& result) {
  return distance_name(result) + " = " + rounded(result["value"]);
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

// One sentence that a paper could quote.
std::string methods_text(const Description& result) {
  const auto& test = result["test"].as<std::string>();
  Parts parts;
  if (result["p_value"]) {
    const Index draws = result["null"].as<Vector>().size();
    parts.push_back(test == "combined"
                        ? fmt::format("combined permutation test on projections ({}), with "
                                      "step-down p-values for the columns",
                                      counted(draws, "draw"))
                        : fmt::format("{} test ({})", test, counted(draws, "draw")));
  }
  parts.push_back(fmt::format("{} W{} distance ({})", result["distance"].as<std::string>(),
                              result["p"].as<double>(), method_text(result)));
  if (result["interval"])
    parts.back() +=
        fmt::format(", with the {} interval from {}", result["interval_method"].as<std::string>(),
                    counted(result["resamples"].as<Index>(), "resample"));
  return fmt::format("{}", fmt::join(parts, "; "));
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
    text += line("", "no upper end: the rows show nothing of how far they could vary");
  if (result["interval"] && result["rejects"] && result["lower"].as<double>() == 0)
    text += line("",
                 "the interval starts at 0, because the test sees differences that are too small "
                 "for this distance to tell from noise");
  if (result["lower_end_is_sliced"]) {
    text +=
        line("", "noise biases this distance upward, so the lower end comes from the sliced one");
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

// The columns that decide the verdict, or else the one nearest the margin.
std::string margin_lines(const Description& result) {
  constexpr std::size_t most_shown = 5;
  if (!result["verdict"]) return "";
  const auto& verdict = result["verdict"].as<std::string>();
  std::vector<const Item*> deciding;
  for (const Item& test : result["column_tests"].as<List>()) {
    if (test["verdict"].as<std::string>() == verdict) deciding.push_back(&test);
  }
  const auto end_of = [](const Item* test, int end) { return (*test)["interval"].as<List>()[end]; };
  std::ranges::stable_sort(deciding, std::greater(),
                           [&](const Item* test) { return end_of(test, 1).as<double>(); });
  const std::string margin = fmt::format("{}", result["margin"].as<double>());
  const std::string columns = counted(std::ssize(deciding), "column");
  std::string text =
      line("Margin", verdict + (verdict == "within" ? ": every column is shown to be under " +
                                                          margin + "; the nearest is"
                                : verdict == "beyond"
                                    ? ": " + columns + " shown to be over " + margin
                                    : ": " + columns + " may be over " + margin + " or under it"));
  deciding.resize(std::min(deciding.size(), verdict == "within" ? 1 : most_shown));
  for (const Item* test : deciding) {
    text += line(
        "", fmt::format("{}{} {} [{}, {}]", printable((*test)["column"].as<std::string>()),
                        (*test)["difference"].as<std::string>() == "missing" ? " (missing)" : "",
                        rounded((*test)["distance"], 2), rounded(end_of(test, 0), 2),
                        rounded(end_of(test, 1), 2)));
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
  if (has_many(result)) return data_lines(result) + "\n" + many_lines(result);
  return data_lines(result) + "\n" +
         (result["test"] ? test_lines(result) + floor_line(result) + size_lines(result) +
                               where_lines(result) + margin_lines(result)
                         : distance_lines(result)) +
         line("Method", result["test"] ? methods_text(result) : method_text(result));
}

}  // namespace pwinfer
