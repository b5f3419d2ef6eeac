#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "pwinfer/report.hpp"

namespace pwinfer {
namespace {

std::string short_text(const Value& value) {
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{:.4g}", *real);
  if (const auto* text = std::get_if<std::string>(&value)) return printable(*text);
  return std::to_string(std::get<Index>(value));
}

std::string csv_text(std::string text) {
  // A spreadsheet would run these as formulas.
  if (!text.empty() && std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos) {
    text.insert(0, "'");
  }
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csv_cell(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return csv_text(*text);
  return std::visit([](const auto& number) { return fmt::format("{}", number); }, value);
}

}  // namespace

std::string to_text(const Summary& summary) {
  if (summary.rows.empty()) {
    const auto count = [&](const char* name) {
      const Value* value = find(summary.attributes, name);
      return value == nullptr ? 0 : std::get<Index>(*value);
    };
    const Index done = count("replications_done");
    const Index total = count("replications_total");
    return fmt::format("unfinished: {} of {} replications saved ({}%)\n", done, total,
                       100 * done / std::max<Index>(total, 1));
  }
  const Record& first = summary.rows.at(0);
  std::vector<std::string> shared;
  std::vector<std::string> lines(summary.rows.size() + 1);
  bool is_result = false;
  for (std::size_t j = 0; j < first.size(); ++j) {
    const std::string& name = first[j].first;
    is_result = is_result || name == "population_value" || name == "value" || name == "seconds";
    const auto same = [&](const Record& row) { return row[j] == first[j]; };
    if (j > 0 && !is_result && std::ranges::all_of(summary.rows, same)) {
      if (first[j].second != Value(""))
        shared.push_back(name + " = " + short_text(first[j].second));
      continue;
    }
    std::vector<std::string> column{printable(name)};
    for (const Record& row : summary.rows) column.push_back(short_text(row[j].second));
    const std::size_t width = std::ranges::max(column, {}, &std::string::size).size();
    for (std::size_t i = 0; i < column.size(); ++i) {
      lines[i] += fmt::format("{}{:>{}}", j == 0 ? "" : "  ", column[i], width);
    }
  }
  const Value* kind = find(summary.attributes, "kind");
  const auto* left_out = std::get_if<std::string>(find(summary.attributes, "not_compared"));
  return fmt::format(
      "{}: {}\n\n{}\n{}", kind == nullptr ? "result" : short_text(*kind), fmt::join(shared, ", "),
      fmt::join(lines, "\n"),
      left_out == nullptr || left_out->empty() ? "" : "\nNot compared:\n" + *left_out);
}

std::string to_csv(const Summary& summary) {
  if (summary.rows.empty()) return to_csv({{}, {summary.attributes}});
  std::vector<std::string> cells;
  for (const auto& entry : summary.rows.at(0)) cells.push_back(csv_text(entry.first));
  std::string text = fmt::format("{}\n", fmt::join(cells, ","));
  for (const Record& row : summary.rows) {
    std::ranges::transform(row, cells.begin(), csv_cell, &Record::value_type::second);
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

std::string forecast_text(const Summary& forecast) {
  double seconds = 0;
  double memory = 0;
  double disk = 0;
  for (const Record& row : forecast.rows) {
    seconds += std::get<double>(*find(row, "seconds"));
    memory = std::max(memory, std::get<double>(*find(row, "memory_mb")));
    disk += std::get<double>(*find(row, "disk_mb"));
  }
  return fmt::format(
      "{}\nIn all about {:.3g} core seconds, {:.0f} MB of memory a rank and {:.3g} MB of disk\n",
      to_text(forecast), seconds, memory, disk);
}

}  // namespace pwinfer
