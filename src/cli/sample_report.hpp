#pragma once

#include "cli/arguments.hpp"
#include "cli/json.hpp"

namespace pwinfer {

/// The data behind a report, and what was done to it.
struct Data {
  Input input;  ///< its samples are merged, and scaled and binned as asked
  DistanceOptions options;
  double moved = 0;  ///< by the bins
};

/// Four significant digits, with no exponent at everyday sizes.
std::string rounded(double number);

/// A line of a report, with its label in a column of its own.
std::string labelled(std::string_view label, const std::string& text);

/// Which rows and columns were used, and which were not.
std::string describe_data(const Data& data, const Arguments& arguments);

/// The distance's name and value, such as "sliced W2 = 1.019".
std::string describe_value(const DistanceOptions& options, const Estimate& estimate);

/// How the value was computed, and its error.
std::string describe_method(const DistanceOptions& options, const Estimate& estimate);

Json estimate_json(const Data& data, const Arguments& arguments, const Estimate& estimate);

}  // namespace pwinfer
