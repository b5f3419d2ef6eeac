// The extension module. An InputError is a std::invalid_argument, and so a ValueError.
#include <omp.h>
#include <pybind11/eigen.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "io/comparison_file.hpp"
#include "pwinfer/result.hpp"
#include "pwinfer/version.hpp"
#include "python/data.hpp"
#include "report/comparison_report.hpp"
#include "report/progress_bar.hpp"

namespace py = pybind11;

namespace pwinfer {
namespace {

// While it lives, the GIL is released, Ctrl-C is honoured and long work shows its progress.
class Computing {
 public:
  Computing(std::optional<int> thread_count, bool shows_progress) {
    if (thread_count) set_threads(*thread_count);
    execution.step = [this](const std::string& name) { bar_.start(name); };
    execution.progress = [this, shows_progress](double fraction) {
      if (since_look_.seconds() < 0.05) return;
      since_look_ = {};
      if (shows_progress) bar_.update(fraction);
      const py::gil_scoped_acquire held;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    };
  }
  Computing(const Computing&) = delete;
  Computing& operator=(const Computing&) = delete;
  ~Computing() { omp_set_num_threads(threads_before_); }

  Execution execution;

 private:
  int threads_before_ = threads();
  Stopwatch since_look_;
  ProgressBar bar_;
  py::gil_scoped_release released_;
};

py::tuple distance_of(const py::dict& keywords, std::optional<int> thread_count, bool progress) {
  const Request request = request_from(keywords);
  Measurement result;
  {
    const Computing computing(thread_count, progress);
    result = measure(request.samples, request.options, computing.execution);
  }
  return py::make_tuple(estimate_json(request, result).dump(), estimate_text(request, result));
}

py::tuple comparison_of(const py::dict& keywords, std::optional<int> thread_count, bool progress,
                        const std::optional<std::filesystem::path>& output, bool force) {
  const Stopwatch clock;
  const Request request = request_from(keywords);
  const RunOptions target{output.value_or(""), force};
  Comparison result;
  {
    const Computing computing(thread_count, progress);
    if (output) check_output(target);
    result = compare(request.samples, request.options, computing.execution);
  }
  if (output)
    write_comparison(target, result, request.options, request.input.columns, Ranks::single(),
                     clock.seconds());
  py::dict arrays;
  arrays["positions"] = result.positions;
  arrays["r"] = normalized(result.data.samples.r);
  arrays["s"] = normalized(result.data.samples.s);
  if (result.test) {
    arrays["statistic"] = result.test->statistic;
    arrays["null"] = result.test->null_distribution;
  }
  if (result.standardized_test) {
    arrays["standardized_statistic"] = result.standardized_test->statistic;
    arrays["standardized_null"] = result.standardized_test->null_distribution;
  }
  return py::make_tuple(comparison_json(request, result).dump(), comparison_text(request, result),
                        arrays);
}

std::optional<std::filesystem::path> run(const std::filesystem::path& study,
                                         const std::optional<std::filesystem::path>& output,
                                         bool force, double checkpoint_every,
                                         std::optional<double> time_limit,
                                         std::optional<int> thread_count, bool progress) {
  const Computing computing(thread_count, progress);
  const RunResult result = run_study(
      study, {output.value_or(""), force, checkpoint_every, time_limit}, computing.execution);
  return result.status == RunStatus::stopped ? std::nullopt : std::optional(result.output);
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

}  // namespace
}  // namespace pwinfer

PYBIND11_MODULE(_core, module) {
  module.attr("version") = pwinfer::version();
  module.def("distance", &pwinfer::distance_of);
  module.def("compare", &pwinfer::comparison_of);
  module.def("run", &pwinfer::run);
  module.def("read_summary", &pwinfer::summary_of);
  module.def("read_cells", &pwinfer::cells_of);
  module.def("read_dataset", &pwinfer::read_dataset);
}
