#pragma once

#include <pybind11/pybind11.h>

#include "pwinfer/services.hpp"

namespace pwinfer {

/// `words` has each option's value as a list of texts, and `arrays` what no text can hold.
Request request_from(const pybind11::dict& words, const pybind11::dict& arrays);

/// It reads the arrays where they lie.
DataSet data_from(const pybind11::dict& arrays, const Request& request, Scope command);

/// The fields that JSON lists, and the other numbers and vectors.
pybind11::tuple to_python(Description result);

}  // namespace pwinfer
