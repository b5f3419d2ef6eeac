#include "parallel/mpi/launcher.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace pwinfer {
namespace {

constexpr std::array rank_variables{"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_set(const char* name) { return !environment(name).empty(); }

int number_in(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// The rest of the first entry with this start in a file of /proc/PID; empty if there is none.
std::string process_entry(int pid, const char* file, std::string_view start, char separator) {
  std::ifstream entries(fmt::format("/proc/{}/{}", pid, file));
  for (std::string entry; std::getline(entries, entry, separator);) {
    if (entry.starts_with(start)) return entry.substr(start.size());
  }
  return "";
}

int status_of(int pid, std::string_view field) {
  return number_in(process_entry(pid, "status", fmt::format("{}:\t", field), '\n'));
}

// The launcher's own daemon is the first ancestor for which this is false.
bool started_as_this_rank(int pid) {
  return std::ranges::all_of(rank_variables, [&](const char* name) {
    return process_entry(pid, "environ", fmt::format("{}=", name), '\0') == environment(name);
  });
}

bool uses_mpi(int pid) {
  // A preloaded profiler brings the library into every shell, but only a started MPI has threads.
  if (is_set("LD_PRELOAD") && status_of(pid, "Threads") == 1) return false;
  std::ifstream maps(fmt::format("/proc/{}/maps", pid));
  for (std::string line; std::getline(maps, line);) {
    if (line.find("/libmpi") != std::string::npos) return true;
  }
  return false;
}

// Wrappers such as sh, env and time pass the rank on. A program that uses MPI keeps it.
bool is_called_by_a_rank() {
  // Open MPI also gives a rank's variables to a program that started it with no launcher.
  if (environment("OMPI_MCA_ess") == "singleton") return true;
  for (int pid = getppid(); pid > 0 && started_as_this_rank(pid); pid = status_of(pid, "PPid")) {
    if (uses_mpi(pid)) return true;
  }
  return false;
}

// After `srun --pty bash` the task is a shell on a terminal, which gives each command its own
// process group. The other tasks do not run that command.
bool is_typed_in_a_task() {
  const int task = number_in(environment("SLURM_TASK_PID"));
  std::error_code absent;
  const auto input = std::filesystem::read_symlink(fmt::format("/proc/{}/fd/0", task), absent);
  return input.parent_path() == "/dev/pts" && getpgrp() != getpgid(task) &&
         started_as_this_rank(task);
}

}  // namespace

Launch find_launch() {
  if (environment("PWINFER_MPI") == "off" || is_typed_in_a_task()) return {};
  const bool offers_mpi = std::ranges::any_of(rank_variables, is_set);
  if (offers_mpi ? is_called_by_a_rank() : !is_set("SLURM_TASK_PID")) return {};
  // In a SLURM job, mpirun's count comes first: SLURM's is then that of its daemons.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (!is_set(name)) continue;
    const int size = number_in(environment(name));
    // A rank can start MPI only once, and a lone one has no need to.
    return size > 1 ? Launch{offers_mpi, size, name} : Launch{};
  }
  return {offers_mpi};
}

bool claim_rank() {
  // Open MPI 4's mpirun removes this folder when the job ends.
  const std::string_view folder = environment("OMPI_MCA_orte_jobfam_session_dir");
  if (folder.empty()) return true;
  const std::string mark = fmt::format("{}/pwinfer-{}-{}", folder, environment("PMIX_NAMESPACE"),
                                       environment("PMIX_RANK"));
  std::error_code failure;
  return std::filesystem::create_directory(mark, failure) || failure;
}

}  // namespace pwinfer
