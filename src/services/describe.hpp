#pragma once

#include "core/rounding.hpp"
#include "core/text.hpp"
#include "pwinfer/compare.hpp"
#include "pwinfer/description.hpp"

namespace pwinfer {

/// `moved` is how far bins moved the points.
Description describe(const DataSet& data, const CompareOptions& options, const Estimate& estimate,
                     double moved);
Description describe(const DataSet& data, const CompareOptions& options, Comparison result);

/// What all the distances between some groups share, and what all their comparisons do.
Description describe_groups(const DataSet& data, const CompareOptions& options);
Description describe_many(const DataSet& data, const CompareOptions& options);

/// Does the work. The lower layers know the columns only by number, and this names them in errors.
template <class Work>
auto naming_columns(const DataSet& data, Work work) {
  try {
    return work();
  } catch (const SwampedColumn& error) {
    throw InputError(SwampedColumn::message(printable(data.columns[error.large]),
                                            printable(data.columns[error.small])));
  }
}

}  // namespace pwinfer
