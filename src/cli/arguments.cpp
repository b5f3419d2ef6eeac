#include "arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "pwinfer/version.hpp"
#include "world.hpp"

namespace pwinfer {
namespace {

using Words = std::vector<std::string>;

void add_option(CLI::App& app, const Option& option) {
  const auto set = [option](const Words& words) {
    try {
      option.set(words);
    } catch (const InputError& error) {
      throw InputError(option.flag() + ": " + error.what());
    }
  };
  if (option.takes == Option::Takes::nothing) {
    app.add_flag_callback(
        option.flag(), [set] { set({}); }, option.full_help());
  } else if (option.takes == Option::Takes::list) {
    // Lists take commas, never further words, so that files may follow them.
    app.add_option_function<Words>(option.flag(), set, option.full_help())
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("A,B");
  } else if (option.takes == Option::Takes::one_or_nothing) {
    app.add_option_function<Words>(option.flag(), set, option.full_help())
        ->expected(0, 1)
        ->allow_extra_args(false)
        ->type_name("[COLUMN]");
  } else {
    app.add_option_function<std::string>(
           option.flag(), [set](const std::string& word) { set({word}); }, option.full_help())
        ->type_name(std::array{"INT", "FLOAT", "TEXT"}[option.value.index()]);
  }
}

// An option that may take a column must not take a file that follows it, so it goes last. CLI11
// wants the words in reverse.
Words reversed_words(std::span<const char* const> given) {
  Request unused;
  Words words(given.rbegin(), given.rend());
  for (const Option& option : options_of(unused)) {
    const auto flag = std::ranges::find(words, option.flag());
    if (option.takes != Option::Takes::one_or_nothing || flag == words.end() ||
        flag == words.begin())
      continue;
    std::error_code unknown;
    const auto next = std::filesystem::status(flag[-1], unknown);
    if (flag[-1] == "-" || (exists(next) && !is_directory(next)))
      std::rotate(words.begin(), flag, flag + 1);
  }
  return words;
}

CLI::App& add_command(CLI::App& app, Arguments& arguments, Scope command, const std::string& name,
                      const std::string& help) {
  CLI::App& sub = *app.add_subcommand(name, help);
  for (const Option& option : options_of(arguments.request)) {
    if ((option.scope & command) != 0) add_option(sub, option);
  }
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
  for (CLI::App* command :
       {&add_command(app, arguments, in_distance, "distance", "How far apart are the groups?"),
        &add_command(app, arguments, in_compare, "compare",
                     "Do the groups differ, by how much, and where?")}) {
    command
        ->add_option("input", arguments.request.input.paths,
                     "One or two tables; - is standard input")
        ->required();
    command->get_option("--csv")->excludes("--json");
  }
  add_command(app, arguments, in_run, "run", "Run a Monte Carlo study")
      .add_option("study", arguments.file, "A TOML study file")
      ->required();
  CLI::App& show = add_command(app, arguments, in_show, "show", "Print a result's summary");
  show.add_option("result", arguments.file, "An HDF5 result")->required();
  show.get_option("--csv")->excludes("--json");

  try {
    app.parse(reversed_words(std::span(words, count).subspan(1)));
    if (!arguments.command) throw InputError("give a command; --help lists them");
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    arguments.command.reset();
    arguments.help = text.str();
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see --help", error.what()));
  }
  return arguments;
}

}  // namespace pwinfer
