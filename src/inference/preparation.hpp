#pragma once

#include "core/sample_view.hpp"
#include "pwinfer/compare.hpp"

namespace pwinfer {

/// With the weights rounded to whole counts of those totals, if there are any.
Samples with_sizes(Samples samples, std::optional<Sizes> sizes);

Binned prepare_samples(const SampleView& samples, const Preparation& preparation, double p);

struct Measurement {
  Estimate estimate;
  double moved = 0;  ///< by the bins
};

/// The distance between the prepared samples. Points that keep their place are not copied.
Measurement measure(const SampleView& samples, const CompareOptions& options,
                    const Execution& execution);

Comparison compare(const SampleView& samples, const CompareOptions& options,
                   const Execution& given);

}  // namespace pwinfer
