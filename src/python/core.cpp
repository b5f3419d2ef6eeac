#include <pybind11/eigen.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "conversions.hpp"
#include "pwinfer/report.hpp"
#include "pwinfer/result.hpp"
#include "pwinfer/version.hpp"

namespace py = pybind11;

namespace pwinfer {
namespace {

// While it lives, the GIL is released, Ctrl-C is honoured and long work shows its progress.
class Computing {
 public:
  Computing(std::optional<Index> thread_count, bool shows_progress) {
    if (thread_count) set_threads(*thread_count);
    if (shows_progress) bar_.follow(execution);
    execution.progress = [this, show = execution.progress](double fraction) {
      show(fraction);
      // Taking the GIL can mean a wait for another thread.
      if (Clock::now() < next_look_) return;
      next_look_ = Clock::now() + between_looks;
      const py::gil_scoped_acquire held;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    };
  }
  Computing(const Computing&) = delete;
  Computing& operator=(const Computing&) = delete;
  ~Computing() { set_threads(std::min<Index>(threads_before_, limits::threads)); }

  Execution execution;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds between_looks{40};

  int threads_before_ = threads();
  Clock::time_point next_look_ = Clock::now() + between_looks;
  ProgressBar bar_{stderr};
  py::gil_scoped_release released_;
};

template <auto service, Scope command>
py::tuple serve(const py::dict& words, const py::dict& arrays, bool progress) {
  const Request request = request_from(words, arrays);
  const DataSet data = data_from(arrays, request, command);
  Description result = service(data, request, Computing(request.threads, progress).execution);
  const std::string report = in_python_spelling(to_text(result));
  const bool has_table = command == in_compare || services::has_many(data);
  const std::vector<Record> table = has_table ? table_of(result).rows : std::vector<Record>();
  return py::make_tuple(report, to_python(std::move(result)), table);
}

std::optional<std::filesystem::path> run(const std::filesystem::path& study,
                                         const std::optional<std::filesystem::path>& output,
                                         bool force, double checkpoint_every,
                                         std::optional<double> time_limit,
                                         std::optional<Index> thread_count, bool progress) {
  const Computing computing(thread_count, progress);
  const RunResult result = run_study(
      study, {output.value_or(""), force, checkpoint_every, time_limit}, computing.execution);
  return result.status == RunStatus::stopped ? std::nullopt : std::optional(result.output);
}

py::list options_for(const std::string& command) {
  const unsigned scope = in_python | (command == "compare" ? in_compare : in_distance);
  Request defaults;
  py::list options;
  for (const Option& option : options_of(defaults)) {
    if ((option.scope & scope) != scope) continue;
    options.append(py::make_tuple(
        option.keyword(), option.name, option.takes == Option::Takes::list,
        option.takes == Option::Takes::nothing || option.takes == Option::Takes::one_or_nothing,
        option.has_default ? py::cast(option.value) : py::none(), option.full_help()));
  }
  return options;
}

py::tuple summary_of(const std::filesystem::path& path) {
  const Summary summary = read_summary(path);
  return py::make_tuple(summary.attributes, summary.rows);
}

py::list cells_of(const std::filesystem::path& path) {
  py::list cells;
  for (const StoredCell& cell : read_cells(path))
    cells.append(py::make_tuple(cell.attributes, cell.datasets));
  return cells;
}

void translate(std::exception_ptr error) {
  try {
    std::rethrow_exception(std::move(error));
  } catch (const InputError& refusal) {
    PyErr_SetString(PyExc_ValueError, in_python_spelling(refusal.what()).c_str());
  } catch (const Stopped&) {
    PyErr_SetString(PyExc_TimeoutError, "the work is saved; the same call resumes it");
  }
}

}  // namespace
}  // namespace pwinfer

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(pwinfer::translate);
  module.attr("version") = pwinfer::version();
  module.def("options_for", &pwinfer::options_for);
  module.def("distance", &pwinfer::serve<pwinfer::services::distance, pwinfer::in_distance>);
  module.def("compare", &pwinfer::serve<pwinfer::services::compare, pwinfer::in_compare>);
  module.def("run", &pwinfer::run);
  module.def("read_summary", &pwinfer::summary_of);
  module.def("read_cells", &pwinfer::cells_of);
  module.def("read_dataset", &pwinfer::read_dataset);
}
