#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace pwinfer {

/// The least cost of a transport problem on whole numbers, from LEMON's network simplex.
std::int64_t lp_optimum(const std::vector<std::int64_t>& supply,
                        const std::vector<std::int64_t>& demand,
                        const std::function<std::int64_t(int, int)>& cost);

}  // namespace pwinfer
