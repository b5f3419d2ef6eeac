#include "cli/run_commands.hpp"

#include <fmt/format.h>

#include <atomic>
#include <csignal>

#include "report/summary_report.hpp"

namespace pwinfer {
namespace {

std::atomic<bool> stop_requested = false;

std::string forecast_text(const Summary& forecast) {
  double seconds = 0;
  double memory = 0;
  double disk = 0;
  for (const Record& row : forecast.rows) {
    seconds += std::get<double>(*find(row, "seconds"));
    memory = std::max(memory, std::get<double>(*find(row, "memory_mb")));
    disk += std::get<double>(*find(row, "disk_mb"));
  }
  return summary_text(forecast) + fmt::format(
                                      "\nIn all about {:.3g} core seconds, {:.0f} MB of memory a "
                                      "rank and {:.3g} MB of disk\n",
                                      seconds, memory, disk);
}

}  // namespace

void stop_on(int signal) {
  static_cast<void>(std::signal(signal, [](int received) {
    stop_requested = true;
    // A second Ctrl-C does not wait for the save.
    if (received == SIGINT) static_cast<void>(std::signal(SIGINT, SIG_DFL));
  }));
}

std::string run_command(const Arguments& arguments, const Execution& execution) {
  std::string text;
  if (arguments.dry_run) {
    execution.ranks->on_root([&] { text = forecast_text(forecast_study(arguments.file)); });
    return text;
  }
  stop_on(SIGINT);
  stop_on(SIGTERM);
  RunOptions options = arguments.run;
  options.should_stop = [] { return stop_requested.load(); };
  options.note = [](const std::string& message) { fmt::print(stderr, "pwinfer: {}\n", message); };
  const RunResult result = run_study(arguments.file, options, execution);
  const bool is_root = execution.ranks->rank() == 0;
  if (is_root) text = summary_text(result.summary);
  if (result.status == RunStatus::stopped)
    throw Stopped("stopped and saved; the same command resumes. " +
                  text.substr(0, text.size() - 1));
  if (is_root && result.status == RunStatus::already_finished) {
    options.note(result.output.string() + " is already finished; --force computes it again");
  }
  return text;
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

}  // namespace pwinfer
