#include "commands.hpp"

#include <fmt/format.h>

#include <atomic>
#include <csignal>

#include "pwinfer/report.hpp"
#include "pwinfer/services.hpp"

namespace pwinfer {
namespace {

std::atomic<bool> stop_requested = false;

void note(const std::string& message) { fmt::print(stderr, "pwinfer: {}\n", message); }

void set_up_machine(const Request& request, const Ranks& ranks) {
  ranks.together([&] {
    if (request.threads) set_threads(*request.threads);
    if (!request.instruction_set.empty()) limit_instruction_set(request.instruction_set);
  });
  const double fewest_cores = ranks.gather(Matrix::Constant(1, 1, cores())).minCoeff();
  if (ranks.rank() == 0 && threads() > fewest_cores) {
    note(
        fmt::format("warning: {0} threads share {1} core(s); give mpirun --map-by slot:PE={0}, or "
                    "srun --cpus-per-task={0}",
                    threads(), fewest_cores));
  }
}

// For work that is saved as it goes.
void save_on_signals(RunOptions& options) {
  stop_on(SIGINT);
  stop_on(SIGTERM);
  options.should_stop = [] { return stop_requested.load(); };
  options.note = note;
}

std::string run(const std::string& study, RunOptions options, const Execution& execution) {
  save_on_signals(options);
  const RunResult result = run_study(study, options, execution);
  std::string text = to_text(result.summary);
  if (result.status == RunStatus::stopped)
    throw Stopped("stopped and saved; the same command resumes. " +
                  text.substr(0, text.size() - 1));
  if (execution.ranks->rank() == 0 && result.status == RunStatus::already_finished)
    note(result.output.string() + " is already finished; --force computes it again");
  return text;
}

std::string look_at(const std::string& file, const Request& request) {
  if (request.dry_run) return forecast_text(forecast_study(file));
  const Summary summary = read_summary(file);
  return request.json ? to_json(summary) : request.csv ? to_csv(summary) : to_text(summary);
}

}  // namespace

void stop_on(int signal) {
  static_cast<void>(std::signal(signal, [](int received) {
    stop_requested = true;
    // A second Ctrl-C does not wait for the save.
    if (received == SIGINT) static_cast<void>(std::signal(SIGINT, SIG_DFL));
  }));
}

Answer execute(Arguments arguments, const Ranks& ranks) {
  if (!arguments.command) return {arguments.help};
  Request& request = arguments.request;
  set_up_machine(request, ranks);
  ProgressBar bar(stderr);
  Execution execution{&ranks};
  if (ranks.rank() == 0) bar.follow(execution);

  std::string text;
  if (arguments.command == in_show || request.dry_run) {
    ranks.on_root([&] { text = look_at(arguments.file, request); });
    return {text};
  }
  if (arguments.command == in_run) return {run(arguments.file, request.run, execution)};
  const DataSet data = services::read(request, *arguments.command, ranks);
  const auto service = arguments.command == in_compare ? services::compare : services::distance;
  if (services::has_many(data) && !request.run.output.empty()) save_on_signals(request.run);
  const Description result = service(data, request, execution);
  if (ranks.rank() > 0) return {};
  const Item& verdict = result["verdict"];
  return {request.json  ? to_json(result)
          : request.csv ? to_csv(table_of(result))
                        : to_text(result),
          verdict && verdict.as<std::string>() != "within" ? Answer::not_within_margin : 0};
}

}  // namespace pwinfer
