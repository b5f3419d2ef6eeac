// Units can change places only if their sizes say nothing of their group. With one case to four
// controls, a swap would make both groups steadier than the cases are. Weights would mend the
// variance but not the skew, so a test takes fewer rows of the larger parts.
#pragma once

#include "data/units.hpp"

namespace pwinfer {

/// How many observations a test keeps of each unit in each group. A unit in both keeps as many in
/// each. Where one group's own units are plainly larger, they come down to the other's sizes.
UnitCounts exchangeable_counts(UnitCounts counts);

/// The rows with just those observations, chosen at random; or nothing if that is all of them.
std::optional<std::vector<Row>> thinned(const std::vector<Row>& rows);

}  // namespace pwinfer
