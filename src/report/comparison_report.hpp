#pragma once

#include "report/sample_report.hpp"

namespace pwinfer {

std::string comparison_text(const Request& request, const Comparison& result);
Json comparison_json(const Request& request, const Comparison& result);

}  // namespace pwinfer
