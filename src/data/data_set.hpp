#pragma once

#include "core/sample_view.hpp"
#include "pwinfer/data.hpp"

namespace pwinfer {

/// Throws an InputError unless the selection suits that many tables.
void validate(const Selection& selection, std::size_t tables);

/// The rows of the first group and then those of the second, or only the first's if both weigh the
/// same points. Throws an InputError unless there are two groups, each with some rows.
SampleView two_samples(const DataSet& data);

}  // namespace pwinfer
