#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>
#include <regex>

#include "core/require.hpp"
#include "core/text.hpp"
#include "pwinfer/request.hpp"

namespace pwinfer {
namespace {

using Words = std::vector<std::string>;

template <class T>
T parsed(const std::string& text) {
  if constexpr (std::is_enum_v<T>) {
    return named<T>(text);
  } else if constexpr (std::is_arithmetic_v<T>) {
    const char* start = text.data() + std::min(text.find_first_not_of(" +"), text.size());
    T number{};
    const auto [end, error] = std::from_chars(start, text.data() + text.size(), number);
    require(error != std::errc::result_out_of_range, "{} is out of range", printable(text));
    require(error == std::errc() && *end == '\0' && !std::isnan(number), "'{}' is not a {}",
            printable(text),
            std::is_unsigned_v<T>   ? "non-negative whole number"
            : std::is_integral_v<T> ? "whole number"
                                    : "decimal number");
    return number;
  } else {
    return text;
  }
}

template <class T>
Value value_of(const T& target) {
  if constexpr (std::is_enum_v<T>) {
    return name_of(target);
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<Index>(target);
  } else {
    return target;
  }
}

// The target is a T, or an optional one.
template <class Target>
Option option(const char* name, unsigned scope, Target& target, const char* help) {
  using T = typename decltype(std::optional(target))::value_type;
  Option entry{name, scope, help};
  if constexpr (std::is_same_v<T, bool>) {
    entry.takes = Option::Takes::nothing;
    entry.set = [&target](const Words& /*none*/) { target = true; };
  } else if constexpr (std::is_same_v<T, Words>) {
    entry.takes = Option::Takes::list;
    entry.set = [&target](const Words& words) { target = words; };
  } else {
    entry.value = value_of(std::optional(target).value_or(T{}));
    entry.has_default = std::optional(target).has_value() && entry.value != Value("");
    if constexpr (std::is_enum_v<T>) entry.choices = all_names<T>;
    entry.set = [&target](const Words& words) { target = parsed<T>(words.at(0)); };
  }
  return entry;
}

// One with a notation of its own.
Option option(const char* name, unsigned scope, Option::Takes takes, const char* help,
              std::function<void(const Words&)> set) {
  return {name, scope, help, takes, "", false, nullptr, std::move(set)};
}

Option and_then(Option entry, std::function<void()> more) {
  entry.set = [set = entry.set, more = std::move(more)](const Words& words) {
    set(words);
    more();
  };
  return entry;
}

Sizes sizes_in(const Words& words) {
  require(words.size() == 2, "it takes two numbers, as in 120,80");
  return {parsed<Index>(words[0]), parsed<Index>(words[1])};
}

Shard shard_in(const std::string& text) {
  const std::size_t slash = text.find('/');
  require(slash != std::string::npos, "it takes I/N, as in 0/8");
  return {parsed<Index>(text.substr(0, slash)), parsed<Index>(text.substr(slash + 1))};
}

double seconds_in(const std::string& text) {
  std::smatch parts;
  require(std::regex_match(text, parts,
                           std::regex(R"((?:(\d{1,6})-)?(\d{1,6}):(\d\d?):(\d\d?(?:\.\d*)?))")),
          "it takes HH:MM:SS or D-HH:MM:SS, not '{}'", printable(text));
  const double days = parts[1].matched ? std::stod(parts[1]) : 0;
  return ((24 * days + std::stod(parts[2])) * 60 + std::stod(parts[3])) * 60 + std::stod(parts[4]);
}

}  // namespace

std::vector<Option> options_of(Request& request) {
  using enum Option::Takes;
  constexpr unsigned files = in_distance | in_compare;
  constexpr unsigned samples = files | in_python;
  constexpr unsigned compare = in_compare | in_python;
  constexpr unsigned all = files | in_run | in_show;
  InputOptions& input = request.input;
  Preparation& preparation = request.options.preparation;
  DistanceOptions& distance = request.options.distance;
  InferenceOptions& inference = request.options.inference;
  DesignOptions& design = request.options.design;
  RunOptions& run = request.run;
  const auto column_or_order = [](std::optional<std::string>& target) {
    return [&target](const Words& words) { target = words.empty() ? "" : words[0]; };
  };
  return {
      option("weights", samples, input.weights,
             "The column of counts or masses, or one for each sample"),
      option("by", samples, input.by, "The column that splits one table into groups"),
      option("groups", samples, input.groups, "The groups to take (default: all)"),
      option("reference", compare, request.reference, "Take only the pairs with this group"),
      option("each", compare, input.each, "Make a comparison for each value of this column"),
      option("columns", samples, input.columns, "The coordinates (default: the numeric columns)"),
      option("exclude", samples, input.exclude, "Columns that are not coordinates"),
      option("missing", samples, input.missing,
             "Further codes for a missing value; none says that a suspicious number is real"),
      option("categorical", samples, input.categorical,
             "Columns that hold categories, though they look like numbers"),
      option("scale", samples, preparation.scale, "Divide the coordinates by"),
      option("bins", samples, preparation.bins,
             "Move the points to the centres of this many bins an axis"),
      option("decimal", files, input.format.decimal, "The decimal mark"),
      option("encoding", files, input.format.encoding,
             "The files' encoding, as iconv names it (default: UTF-8)"),
      option("header", files, input.format.header, "Whether the tables have a header"),

      and_then(option("distance", samples, distance.name, "The distance"),
               [&] { inference.sliced_joins = true; }),
      option("p", samples, distance.p, "The order, from 1"),
      option("k", samples, distance.k, "The dimension of the projection"),
      option("lambda", samples, distance.lambda, "Entropic regularisation, in the cost's units"),
      option("n_projections", samples, distance.n_projections,
             "The number of frames; 0 is exact, or an error under 0.2%"),
      option("projections", samples, request.projections,
             "One frame a row: a table with an optional column weight, or in Python an array "
             "beside projection_weights"),
      option("seed", samples, distance.seed, "The random seed"),

      option("paired", compare, one_or_nothing,
             "Rows are matched by this column, or else by their order",
             column_or_order(design.paired)),
      option("cluster", compare, design.cluster,
             "Rows with one value in this column belong together"),
      option("strata", compare, design.strata, "Compare within each value of this column"),
      option("series", compare, one_or_nothing, "Rows are in time order, or in this column's",
             column_or_order(design.series)),
      option("independent", compare, design.independent,
             "Rows are independent, whatever the columns suggest"),
      option("block_length", compare, design.block_length,
             "Rows in a block of a series (default: from the serial correlation)"),
      option("survey_weights", compare, design.survey_weights,
             "Each row is one observation, with the weight in this column"),

      option("sizes", compare, list, "The sample sizes, when the weights are not counts",
             [&](const Words& words) { preparation.sizes = sizes_in(words); }),
      option("test", compare, inference.test, "The test"),
      option("interval", compare, inference.interval, "The interval"),
      and_then(option("resamples", compare, inference.resamples,
                      "Draws for the interval and the test; unless it is given, each of many tests "
                      "takes what it needs"),
               [&] { request.draws_in_stages = false; }),
      option("resample_exponent", compare, inference.resample_exponent,
             "For bootstrap (default: 0.5 for the test, 1 for the interval)"),
      option("level", compare, inference.level, "The interval's level"),
      option("margin", compare, inference.margin,
             "Is every column's distance, in pooled standard deviations, under this?"),

      option("output", compare | in_run, one,
             "The HDF5 result, with every replicate (default for run: the study's name)",
             [&](const Words& words) { run.output = words.at(0); }),
      option("force", compare | in_run, run.force, "Replace an existing result"),
      option("checkpoint_every", compare | in_run, run.checkpoint_every,
             "The most seconds of work that a kill can lose"),
      option("time_limit", compare | in_run, one, "Save and exit 75 before HH:MM:SS",
             [&](const Words& words) { run.time_limit = seconds_in(words.at(0)); }),
      option("shard", in_run, one, "I/N: do only share I, from 0, of N",
             [&](const Words& words) { run.shard = shard_in(words.at(0)); }),
      option("dry_run", in_run, request.dry_run,
             "List the cells with estimated time, memory and disk"),

      option("json", files | in_show, request.json, "Print one JSON object"),
      option("csv", files | in_show, request.csv, "Print the table as CSV"),
      option("threads", all | in_python, request.threads,
             "Threads a rank (default: OMP_NUM_THREADS, else its cores)"),
      option("instruction_set", all, request.instruction_set,
             "Use no SIMD above this one, such as AVX2"),
  };
}

std::string Option::flag() const {
  const std::string word = boost::replace_all_copy(std::string(name), "_", "-");
  return (word.size() == 1 ? "-" : "--") + word;
}

std::string Option::keyword() const {
  return name == std::string_view("lambda") ? "lambda_" : name;
}

std::string Option::full_help() const {
  std::string text = choices == nullptr ? help : fmt::format("{}: {}", help, choices());
  if (has_default)
    std::visit([&](const auto& given) { text += fmt::format(" (default: {})", given); }, value);
  return text;
}

std::string in_python_spelling(std::string text) {
  if (text.find("--") == std::string::npos) return text;
  Request unused;
  std::vector<Option> all = options_of(unused);
  // One option may be the start of another.
  std::ranges::sort(all, std::greater(), &Option::flag);
  for (const Option& entry : all) {
    if (entry.flag().starts_with("--") && (entry.scope & in_python) != 0)
      boost::replace_all(text, entry.flag(), "`" + entry.keyword() + "`");
  }
  return text;
}

}  // namespace pwinfer
