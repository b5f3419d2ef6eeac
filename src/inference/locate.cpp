#include "inference/locate.hpp"

namespace pwinfer {
namespace {

// Past both, the thorough search takes longer than the test, and finds no more.
constexpr Index many_points = 1000;
constexpr Index many_columns = 90;

Vector between_the_means(const Samples& data) {
  const Vector shift = data.points.transpose() * (normalized(data.s) - normalized(data.r));
  return shift.stableNormalized();
}

}  // namespace

void locate(Comparison& result, const DistanceOptions& options, bool is_reported,
            const Execution& execution) {
  const Samples& data = result.data.samples;
  result.frame = result.estimate.frame;
  if (result.frame.size() == 0) {
    DistanceOptions line{.name = DistanceName::max_sliced, .p = options.p, .seed = options.seed};
    if (data.points.rows() > many_points && data.points.cols() > many_columns)
      line.search = Search::quick;
    if (!is_reported) line.search = Search::rough;
    try {
      execution.step("finding where they differ");
      result.frame = prepare_distance(data.points, line)
                         ->estimate(normalized(data.r), normalized(data.s), execution.part(0, 0))
                         .frame;
    } catch (const SolverError&) {
      result.frame = between_the_means(data);
      result.frame_joins_means = true;
    }
  }
  result.positions = data.points * result.frame.col(0);
}

}  // namespace pwinfer
