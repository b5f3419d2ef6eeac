#include <fmt/core.h>

#include <atomic>
#include <csignal>

#include "cli/progress_bar.hpp"
#include "cli/sample_commands.hpp"
#include "cli/summary_report.hpp"
#include "parallel/world.hpp"

namespace pwinfer {
namespace {

std::atomic<bool> interrupted = false;

std::string run_command(const Arguments& arguments, Execution execution) {
  // Stopping by an exception removes the unfinished file.
  for (const int signal : {SIGINT, SIGTERM}) {
    static_cast<void>(std::signal(signal, [](int /*signal*/) { interrupted = true; }));
  }
  execution.progress = [report = execution.progress](double fraction) {
    if (interrupted) throw std::runtime_error("interrupted");
    report(fraction);
  };
  const RunResult result = run_study(arguments.file, arguments.run, execution);
  if (execution.ranks->rank() != 0) return {};
  if (!result.computed) {
    fmt::print(stderr, "{} is already finished; --force computes it again\n",
               result.output.string());
  }
  return summary_text(result.summary);
}

std::string show_command(const Arguments& arguments, const Ranks& ranks) {
  std::string text;
  ranks.on_root([&] {
    const Summary summary = read_summary(arguments.file);
    text = arguments.json  ? summary_json(summary)
           : arguments.csv ? summary_csv(summary)
                           : summary_text(summary);
  });
  return text;
}

std::string execute(const Arguments& arguments, const Ranks& ranks) {
  if (arguments.threads) set_threads(*arguments.threads);
  ProgressBar bar;
  Execution execution{&ranks};
  if (ranks.rank() == 0) execution.progress = [&bar](double fraction) { bar.update(fraction); };
  switch (arguments.command) {
    case Command::distance:
      return distance_command(arguments, execution);
    case Command::compare:
      return compare_command(arguments, execution);
    case Command::run:
      return run_command(arguments, execution);
    case Command::show:
      return show_command(arguments, ranks);
    case Command::help:
      break;
  }
  return arguments.help;
}

}  // namespace
}  // namespace pwinfer

int main(int argc, char** argv) {
  std::unique_ptr<pwinfer::Ranks> ranks;
  const auto fail = [&](const char* message, int status) {
    if (!ranks || ranks->rank() == 0)
      static_cast<void>(std::fprintf(stderr, "pwinfer: %s\n", message));
    return status;
  };
  try {
    ranks = pwinfer::join_world();
    const std::string text = pwinfer::execute(pwinfer::parse_arguments(argc, argv), *ranks);
    if (ranks->rank() == 0 && (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0)) {
      return fail("cannot write to standard output", 1);
    }
    return 0;
  } catch (const pwinfer::InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}
