// The report of over two groups, or of subsets.
#include <algorithm>

#include "pwinfer/report.hpp"
#include "report/lines.hpp"

namespace pwinfer::report {
namespace {

// A longer table belongs in a spreadsheet.
constexpr std::size_t most_rows = 40;

using Grid = std::vector<Parts>;

std::string aligned(const Grid& grid) {
  std::vector<std::size_t> widths(grid[0].size());
  for (const Parts& row : grid) {
    for (std::size_t j = 0; j < row.size(); ++j) widths[j] = std::max(widths[j], row[j].size());
  }
  std::string text;
  for (const Parts& row : grid) {
    std::string own;
    for (std::size_t j = 0; j < row.size(); ++j)
      own += fmt::format("{:<{}}", row[j], widths[j] + 2);
    text += own.erase(own.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string matrix_text(const Description& result) {
  const auto& matrix = result["matrix"].as<Matrix>();
  Grid grid{{""}};
  for (Index i = 0; i < matrix.rows(); ++i) {
    const std::string name = printable(result["groups"].as<List>()[i]["name"].as<std::string>());
    grid[0].push_back(name);
    grid.push_back({name});
    for (const double value : matrix.row(i)) grid.back().push_back(rounded(value));
  }
  return line("Distance", distance_name(result) + " between each two groups") + "\n" +
         aligned(grid);
}

// One of the table's rows.
class Entry {
 public:
  explicit Entry(const Record& row) : row_(&row) {}

  [[nodiscard]] double number(const char* name) const {
    const double* own = std::get_if<double>(find(*row_, name));
    return own == nullptr ? HUGE_VAL : *own;
  }
  [[nodiscard]] std::string text(const char* name) const {
    const auto* own = std::get_if<std::string>(find(*row_, name));
    return own == nullptr ? "" : *own;
  }
  [[nodiscard]] std::string name() const {
    Parts parts;
    if (!text("label").empty()) parts.push_back(printable(text("label")));
    if (!text("group_1").empty())
      parts.push_back(printable(text("group_1")) + " - " + printable(text("group_2")));
    return fmt::format("{}", fmt::join(parts, ": "));
  }

 private:
  const Record* row_;
};

class Report {
 public:
  explicit Report(const Description& result)
      : result_(result),
        table_(table_of(result)),
        alpha_((1 - result["level"].as<double>()) * (1 + 1e-9)),
        noun_(result["each"] && result["groups"].as<List>().size() == 2 ? "subset" : "pair") {
    for (const Record& row : table_.rows)
      (Entry(row).text("reason").empty() ? made_ : failed_).emplace_back(row);
    std::ranges::stable_sort(made_, {}, [&](const Entry& own) {
      return std::tuple(own.text("verdict") == "within", !differs(own), -own.number("value"));
    });
  }

  [[nodiscard]] std::string text() const {
    return test_lines() + margin_line() + "\n" + rows() + "\n" + left_out() + method_line();
  }

 private:
  [[nodiscard]] bool differs(const Entry& entry) const {
    return entry.number("adjusted_p_value") <= alpha_;
  }

  [[nodiscard]] std::string test_lines() const {
    if (!result_["p_value"]) return "";
    const double p_value = result_["p_value"].as<double>();
    const double smallest = result_["smallest_p_value"].as<double>();
    const auto found = std::ranges::count_if(made_, [&](const Entry& own) { return differs(own); });
    std::string text =
        line("Differ?",
             fmt::format("{}: p = {:.3g} overall; {} of {} shown to differ after Holm's correction",
                         p_value <= alpha_    ? "yes"
                         : smallest <= alpha_ ? "not shown"
                                              : "cannot tell",
                         p_value, found, counted(std::ssize(made_), noun_)));
    const auto likely = std::ranges::count_if(
        made_, [&](const Entry& own) { return own.number("q_value") <= alpha_; });
    if (likely > found)
      text += line("", fmt::format("{} have a q-value of at most {:.3g}", likely, alpha_));
    if (smallest > alpha_) {
      text += line("", fmt::format("the least possible is p = {:.3g}{}", smallest,
                                   result_["draws_in_stages"] ? ", for lack of units"
                                                              : "; try without --resamples"));
    }
    return text;
  }

  [[nodiscard]] std::string margin_line() const {
    if (!result_["verdict"]) return "";
    Parts counts;
    for (const std::string verdict : {"beyond", "undecided", "within"}) {
      const auto count =
          std::ranges::count(made_, verdict, [](const Entry& own) { return own.text("verdict"); });
      if (count > 0) counts.push_back(fmt::format("{} {}", count, verdict));
    }
    if (!failed_.empty()) counts.push_back(fmt::format("{} not compared", failed_.size()));
    return line("Margin", fmt::format("{} at {}{}", result_["verdict"].as<std::string>(),
                                      result_["margin"].as<double>(), in_brackets(counts, ", ")));
  }

  [[nodiscard]] std::string rows() const {
    Grid grid{{result_["each"] ? printable(result_["subset_column"].as<std::string>()) : "pair",
               distance_name(result_)}};
    const auto add = [&](const std::string& title, const auto& cell) {
      grid[0].push_back(title);
      for (std::size_t i = 1; i < grid.size(); ++i) grid[i].push_back(cell(made_[i - 1]));
    };
    for (const Entry& own : std::span(made_).first(std::min(made_.size(), most_rows)))
      grid.push_back({own.name(), rounded(own.number("value"))});
    if (result_["interval_method"].as<std::string>() != "none") {
      add(fmt::format("{:.12g}% interval", 100 * result_["level"].as<double>()),
          [](const Entry& own) {
            return fmt::format("[{}, {}]", rounded(own.number("lower"), 3),
                               rounded(own.number("upper"), 3));
          });
    }
    if (result_["p_value"])
      add("adjusted p",
          [](const Entry& own) { return rounded(own.number("adjusted_p_value"), 2); });
    if (result_["verdict"]) add("margin", [](const Entry& own) { return own.text("verdict"); });
    if (result_["test"].as<std::string>() == "combined")
      add("leading column", [&](const Entry& own) {
        return differs(own) ? printable(own.text("leading_column")) : "";
      });
    std::string text = aligned(grid);
    if (made_.size() > most_rows)
      text += fmt::format("and {} more; --csv has all\n", made_.size() - most_rows);
    return text;
  }

  [[nodiscard]] std::string left_out() const {
    std::string text;
    for (const Entry& own : std::span(failed_).first(std::min(failed_.size(), most_rows)))
      text += line(text.empty() ? "Left out" : "", own.name() + ": " + own.text("reason"));
    if (failed_.size() > most_rows)
      text += line("", fmt::format("and {} more; --csv has all", failed_.size() - most_rows));
    return text;
  }

  [[nodiscard]] std::string method_line() const {
    const auto& test = result_["test"].as<std::string>();
    const auto& interval = result_["interval_method"].as<std::string>();
    const Index resamples = result_["resamples"].as<Index>();
    Parts parts;
    if (result_["p_value"]) {
      const bool has_stages =
          result_["draws_in_stages"] && (test == "combined" || test == "permutation");
      parts.push_back(fmt::format("{} test of each {} ({}), with Holm's correction",
                                  test == "combined" ? "combined permutation" : test, noun_,
                                  has_stages ? "draws in stages" : counted(resamples, "draw")));
    }
    parts.push_back(distance_name(result_) + " distance");
    if (interval != "none")
      parts.back() += fmt::format(", with uncorrected {} intervals from {}", interval,
                                  counted(resamples, "resample"));
    return line("Method", fmt::format("{}", fmt::join(parts, "; ")));
  }

  const Description& result_;
  Summary table_;
  double alpha_;
  std::string noun_;
  std::vector<Entry> made_;
  std::vector<Entry> failed_;
};

}  // namespace

std::string many_lines(const Description& result) {
  return result["matrix"] ? matrix_text(result) : Report(result).text();
}

}  // namespace pwinfer::report
