#include <fmt/format.h>

#include <csignal>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "commands.hpp"
#include "world.hpp"

namespace pwinfer {
namespace {

bool only_asks_for_help(int count, const char* const* words) {
  try {
    return !parse_arguments(count, words).command;
  } catch (const InputError&) {
    return false;  // the ranks join, so that one of them reports it
  }
}

Arguments agreed_arguments(int count, const char* const* words, const Ranks& ranks) {
  Arguments arguments;
  ranks.together([&] { arguments = parse_arguments(count, words); });
  const std::string first_task = ranks.broadcast(arguments.task);
  ranks.together([&] {
    if (arguments.task == first_task) return;
    throw InputError(
        fmt::format("ranks 0 and {} have different arguments, but ranks share one "
                    "task; set PWINFER_MPI=off to run each alone",
                    ranks.rank()));
  });
  return arguments;
}

}  // namespace
}  // namespace pwinfer

int main(int argc, char** argv) {
  std::unique_ptr<pwinfer::Ranks> ranks;
  const auto fail = [&](const char* message, int status) {
    if (ranks && ranks->size() > 1) pwinfer::abort_if_alone(message, status);
    if (!ranks || ranks->rank() == 0)
      static_cast<void>(std::fprintf(stderr, "pwinfer: %s\n", message));
    return status;
  };
  // A scheduler's warning may come while MPI is still starting.
  pwinfer::stop_on(SIGUSR1);
  // A file over its size limit is then a failed write, with a message.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
#ifdef __GLIBC__
  // Left to adapt, the heap keeps freed blocks of up to 32 MB, and a long run's memory creeps up.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
  try {
    // A rank can start MPI only once, so --help and --version leave that to a later command.
    ranks = pwinfer::only_asks_for_help(argc, argv) ? std::make_unique<pwinfer::Ranks>()
                                                    : pwinfer::join_world();
    const auto [text, status] =
        pwinfer::execute(pwinfer::agreed_arguments(argc, argv, *ranks), *ranks);
    if (ranks->rank() == 0 && (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0)) {
      return fail("cannot write to standard output", 1);
    }
    return status;
  } catch (const pwinfer::InputError& error) {
    return fail(error.what(), 2);
  } catch (const pwinfer::Stopped& stop) {
    return fail(stop.what(), 75);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}
