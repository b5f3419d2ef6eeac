#pragma once

#include "inference/preparation.hpp"
#include "pwinfer/input.hpp"
#include "report/json.hpp"

namespace pwinfer {

/// What the user asked about.
struct Request {
  Input input;
  CompareOptions options;
  bool weighted = false;
  SampleView samples;  ///< those of the input, or the caller's arrays
};

/// A few significant digits, with no exponent at everyday sizes.
std::string rounded(double number, int digits = 4);

/// A line of a report, with its label in a column of its own.
std::string labelled(std::string_view label, const std::string& text);

/// Which rows and columns were used, and which were not.
std::string describe_data(const Request& request, double moved);

/// The distance's name and value, such as "sliced W2 = 1.019".
std::string describe_value(const DistanceOptions& options, const Estimate& estimate);

/// How the value was computed, and its error.
std::string describe_method(const DistanceOptions& options, const Estimate& estimate);

/// The columns with the largest loadings on a frame of k columns.
std::string describe_loadings(const std::vector<std::string>& columns, const Vector& loadings,
                              Index k);

std::string estimate_text(const Request& request, const Measurement& result);
Json estimate_json(const Request& request, const Measurement& result);

}  // namespace pwinfer
