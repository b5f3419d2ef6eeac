#include "cli/arguments.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <regex>

#include "core/require.hpp"
#include "parallel/world.hpp"
#include "pwinfer/version.hpp"

namespace pwinfer {
namespace {

template <class Enum, class Target>
void add_choice(CLI::App& app, const std::string& flag, Target& target, const std::string& help) {
  const auto set = [&target, flag](const std::string& name) {
    try {
      target = named<Enum>(name);
    } catch (const InputError& error) {
      refuse("{}: {}", flag, error.what());
    }
  };
  app.add_option_function<std::string>(flag, set, help + ": " + all_names<Enum>())
      ->type_name("NAME");
}

// CLI11 reads 010 as 8, takes hexadecimal, clamps an overflow and rounds a real number twice.
// This reads the decimal, and hands it on in a form that CLI11 reads exactly.
template <class Number>
std::string read_decimal(const std::string& text) {
  const char* start = text.data() + std::min(text.find_first_not_of(" +"), text.size());
  Number number{};
  const auto [end, error] = std::from_chars(start, text.data() + text.size(), number);
  if (error == std::errc::result_out_of_range)
    throw CLI::ValidationError(text + " is out of range");
  if (error != std::errc() || *end != '\0' || std::isnan(number)) {
    throw CLI::ValidationError(fmt::format("'{}' is not a {}", text,
                                           std::is_unsigned_v<Number> ? "non-negative whole number"
                                           : std::is_integral_v<Number> ? "whole number"
                                                                        : "decimal number"));
  }
  if constexpr (std::is_integral_v<Number>)
    return std::to_string(number);
  else
    return fmt::format("{:a}", number);
}

// The target is a number, or an optional one.
template <class Target>
CLI::Option* add_number(CLI::App& app, const std::string& flag, Target& target,
                        const std::string& help) {
  using Number = typename decltype(std::optional(target))::value_type;
  return app.add_option(flag, target, help)->transform(read_decimal<Number>);
}

// Lists take commas, never further words, so that files may follow them.
void as_list(CLI::Option* option) {
  option->delimiter(',')->allow_extra_args(false)->type_name("A,B");
}

void add_list(CLI::App& app, const std::string& flag, std::vector<std::string>& target,
              const std::string& help) {
  as_list(app.add_option(flag, target, help));
}

void add_input_options(CLI::App& app, Arguments& arguments) {
  InputOptions& input = arguments.input;
  app.add_option("input", input.paths, "One or two tables; - is standard input")->required();
  add_list(app, "--weights", input.weights,
           "The column of counts or masses, or one for each sample");
  app.add_option("--by", input.by, "The column that splits one table into groups");
  add_list(app, "--groups", input.groups, "The two groups, if there are more");
  add_list(app, "--columns", input.columns, "The coordinates (default: the numeric columns)");
  add_list(app, "--exclude", input.exclude, "Columns that are not coordinates");
  add_choice<Scale>(app, "--scale", arguments.options.preparation.scale,
                    "Divide the coordinates by");
  add_number(app, "--bins", arguments.options.preparation.bins,
             "Move the points to the centres of this many bins an axis");
  add_choice<Decimal>(app, "--decimal", input.format.decimal, "The decimal mark");
  add_choice<Header>(app, "--header", input.format.header, "Whether the tables have a header");
}

void add_distance_options(CLI::App& app, Arguments& arguments) {
  DistanceOptions& distance = arguments.options.distance;
  add_choice<DistanceName>(app, "--distance", distance.name, "The distance (default: sliced)");
  add_number(app, "-p", distance.p, "The order, from 1")->capture_default_str();
  add_number(app, "-k", distance.k, "The dimension of the projection")->capture_default_str();
  add_number(app, "--lambda", distance.lambda, "Entropic regularisation, in the cost's units")
      ->capture_default_str();
  add_number(app, "--n-projections", distance.n_projections,
             "The number of frames (default: exact, or an error under 0.2%)")
      ->check(CLI::Range(Index{1}, limits::projections));
  app.add_option("--projections", arguments.projections,
                 "A table with one frame a row and an optional column weight");
  add_number(app, "--seed", distance.seed, "The random seed")->capture_default_str();
  app.add_flag("--json", arguments.json, "Print one JSON object");
}

void add_inference_options(CLI::App& app, CompareOptions& options) {
  InferenceOptions& inference = options.inference;
  const auto set_sizes = [&options](const std::vector<Index>& sizes) {
    require(sizes.size() == 2, "--sizes takes two numbers, as in --sizes 120,80");
    options.preparation.sizes = {sizes[0], sizes[1]};
  };
  as_list(app.add_option_function<std::vector<Index>>(
                 "--sizes", set_sizes, "The sample sizes, when the weights are not counts")
              ->transform(read_decimal<Index>));
  add_choice<TestMethod>(app, "--test", inference.test, "The test (default: permutation)");
  add_choice<IntervalMethod>(app, "--interval", inference.interval,
                             "The interval (default: slope)");
  add_number(app, "--resamples", inference.resamples, "Draws for the test, and for the interval")
      ->capture_default_str();
  add_number(app, "--resample-exponent", inference.resample_exponent,
             "For bootstrap (default: 0.5 for the test, 1 for the interval)");
  add_number(app, "--level", inference.level, "The interval's level")->capture_default_str();
}

void add_output_options(CLI::App& app, RunOptions& options, const std::string& help) {
  app.add_option("--output", options.output, help)->type_name("F.h5");
  app.add_flag("--force", options.force, "Replace an existing result");
}

double seconds_in(const std::string& text) {
  std::smatch parts;
  require(std::regex_match(text, parts,
                           std::regex(R"((?:(\d{1,6})-)?(\d{1,6}):(\d\d?):(\d\d?(?:\.\d*)?))")),
          "--time-limit takes HH:MM:SS or D-HH:MM:SS, not '{}'", text);
  const double days = parts[1].matched ? std::stod(parts[1]) : 0;
  return ((24 * days + std::stod(parts[2])) * 60 + std::stod(parts[3])) * 60 + std::stod(parts[4]);
}

void add_run_options(CLI::App& app, Arguments& arguments) {
  RunOptions& options = arguments.run;
  add_number(app, "--checkpoint-every", options.checkpoint_every,
             "The most seconds of work that a kill can lose")
      ->capture_default_str();
  app.add_option_function<std::string>(
         "--time-limit",
         [&options](const std::string& text) { options.time_limit = seconds_in(text); },
         "Save and exit 75 before this time")
      ->type_name("HH:MM:SS");
  const auto set_shard = [&options](const std::vector<Index>& parts) {
    require(parts.size() == 2, "--shard takes I/N, as in --shard 0/8");
    options.shard = {parts[0], parts[1]};
  };
  app.add_option_function<std::vector<Index>>("--shard", set_shard, "Do only share I, from 0, of N")
      ->transform(read_decimal<Index>)
      ->delimiter('/')
      ->allow_extra_args(false)
      ->type_name("I/N");
  app.add_flag("--dry-run", arguments.dry_run,
               "List the cells with estimated time, memory and disk");
}

CLI::App& add_command(CLI::App& app, Arguments& arguments, Command command, const std::string& name,
                      const std::string& help) {
  CLI::App& sub = *app.add_subcommand(name, help);
  add_number(sub, "--threads", arguments.threads,
             "Threads a rank (default: OMP_NUM_THREADS, else its cores)");
  sub.add_option("--instruction-set", arguments.instruction_set,
                 "Use no SIMD above this one, such as AVX2");
  sub.callback([&arguments, &sub, command] {
    arguments.command = command;
    arguments.task = sub.get_name();
    for (const CLI::Option* option : sub.get_options()) {
      if (option->get_name() != "--threads" && option->get_name() != "--instruction-set")
        arguments.task += fmt::format("{}", option->results());
    }
  });
  return sub;
}

}  // namespace

Arguments parse_arguments(int count, const char* const* words) {
  Arguments arguments;
  CLI::App app("Inference with projection-based Wasserstein distances", "pwinfer");
  app.set_version_flag("--version", "pwinfer " + version() + (has_mpi ? "" : " (without MPI)"));
  app.require_subcommand(0, 1);

  CLI::App& distance =
      add_command(app, arguments, Command::distance, "distance", "How far apart are two samples?");
  add_input_options(distance, arguments);
  add_distance_options(distance, arguments);

  CLI::App& compare = add_command(app, arguments, Command::compare, "compare",
                                  "Do two samples differ, by how much, and where?");
  add_input_options(compare, arguments);
  add_distance_options(compare, arguments);
  add_inference_options(compare, arguments.options);
  add_output_options(compare, arguments.run, "Also store the result with every replicate");

  CLI::App& run = add_command(app, arguments, Command::run, "run", "Run a Monte Carlo study");
  run.add_option("study", arguments.file, "A TOML study file")->required();
  add_output_options(run, arguments.run, "The HDF5 result (default: the study's name)");

  add_run_options(run, arguments);

  CLI::App& show = add_command(app, arguments, Command::show, "show", "Print a result's summary");
  show.add_option("result", arguments.file, "An HDF5 result")->required();
  CLI::Option* json = show.add_flag("--json", arguments.json, "Print one JSON object");
  show.add_flag("--csv", arguments.csv, "Print the table as CSV")->excludes(json);

  try {
    app.parse(count, words);
    require(arguments.command != Command::help, "give a command; --help lists them");
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    arguments.command = Command::help;
    arguments.help = text.str();
  } catch (const CLI::ParseError& error) {
    refuse("{}; see --help", error.what());
  }
  return arguments;
}

}  // namespace pwinfer
