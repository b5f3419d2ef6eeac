// A comparison as a row of numbers, which ranks can send and checkpoints can hold.
#pragma once

#include "pwinfer/compare.hpp"

namespace pwinfer {

/// One of many comparisons, without its points and draws; or why it could not be made.
struct Outcome {
  Comparison result;
  Index draws = 0;  ///< of its test
  std::string reason;

  [[nodiscard]] bool is_made() const { return reason.empty(); }
};

/// Enough numbers for any outcome on those data.
Index packed_size(const DataSet& data, const CompareOptions& options);

Vector pack(Outcome outcome, Index size);
Outcome unpack(Vector numbers);

}  // namespace pwinfer
