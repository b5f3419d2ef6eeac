#pragma once

#include "core/sample_view.hpp"

namespace pwinfer {

/// With the weights rounded to whole counts of those totals, if there are any.
Samples with_sizes(Samples samples, std::optional<Sizes> sizes);

/// As in samples.hpp. `places`, unless it is null, gets each row's point in the result.
Binned prepare_samples(const SampleView& samples, const Preparation& preparation, double p,
                       Order* places = nullptr);

}  // namespace pwinfer
