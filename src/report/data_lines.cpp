#include <algorithm>

#include "report/lines.hpp"

namespace pwinfer::report {
namespace {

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

std::string order_text(const Item& design) {
  return design["column"] ? " by " + printable(design["column"].as<std::string>())
                          : " in the rows' order";
}

// Such as "160 clusters by School: 70 in Catholic, 90 in Public".
std::string units_text(const Description& result) {
  const Item& design = result["design"];
  const auto& kind = design["kind"].as<std::string>();
  if (kind == "independent" || kind == "strata") return "independent rows";
  const std::string by = order_text(design);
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

// The units are counted in each of many comparisons, and not for all.
std::string kind_text(const Item& design) {
  const auto& kind = design["kind"].as<std::string>();
  if (kind == "independent" || kind == "strata") return "independent rows";
  return (kind == "paired"    ? "pairs"
          : kind == "cluster" ? "clusters"
                              : "a series") +
         order_text(design);
}

std::string design_line(const Description& result) {
  const Item& design = result["design"];
  if (!design) return "";
  std::string text = has_many(result) ? kind_text(design) : units_text(result);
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
  if (const Item& column = design["strata_column"])
    text += ", within strata by " + printable(column.as<std::string>());
  text = line("Design", text);
  if (has_many(result)) return text;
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

}  // namespace

std::string data_lines(const Description& result) {
  const List& groups = result["groups"].as<List>();
  const bool is_scaled = result["scale"].as<std::string>() == "sd";
  Parts names;
  std::ranges::transform(groups, std::back_inserter(names), group_text);
  std::string text = line("Groups", listed(names));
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

}  // namespace pwinfer::report
