#pragma once

#include <pybind11/pybind11.h>

#include "report/sample_report.hpp"

namespace pwinfer {

/// The samples and options in the keywords that the Python layer has checked and completed.
Request request_from(const pybind11::dict& keywords);

}  // namespace pwinfer
