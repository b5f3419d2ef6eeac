#include "inference/locate.hpp"

#include "core/support.hpp"
#include "core/thinned.hpp"
#include "distance/columns.hpp"
#include "projection/span.hpp"

namespace pwinfer {
namespace {

// Past both, the thorough search takes longer than the test, and finds no more.
constexpr Index many_points = 1000;
constexpr Index many_columns = 90;

Vector between_the_means(const Matrix& points, const Vector& r, const Vector& s) {
  return (points.transpose() * (s - r)).stableNormalized();
}

// The search takes so many points of each sample. A shift that is too small for them still shows in
// the means of all.
Vector rough_direction(const Matrix& points, const Vector& r, const Vector& s,
                       const DistanceOptions& line) {
  constexpr Index most_points = 1 << 14;
  if (const std::optional<Span> span = own_span(points))
    return span->basis * rough_direction(span->coordinates, r, s, line);
  if (points.rows() <= 2 * most_points) return prepare_distance(points, line)->estimate(r, s).frame;
  const Thinned x(r, most_points);
  const Thinned y(s, most_points);
  const auto weights_of = [](const Thinned& some) {
    return Vector::Map(some.weights.data(), std::ssize(some.weights));
  };
  Matrix both(points.cols(), 2);
  both << distance(pool(rows_of(points, x.points), rows_of(points, y.points), weights_of(x),
                        weights_of(y)),
                   line)
              .frame,
      between_the_means(points, r, s);
  const Vector values = column_distances(points * both, r, s, line.p);
  return both.col(values[1] > values[0] ? 1 : 0);
}

}  // namespace

void locate(Comparison& result, const Matrix& points, const DistanceOptions& options,
            bool is_reported, const Execution& execution) {
  result.frame = result.estimate.frame;
  if (result.frame.size() == 0) {
    const Vector r = normalized(result.data.samples.r);
    const Vector s = normalized(result.data.samples.s);
    DistanceOptions line{.name = DistanceName::max_sliced, .p = options.p, .seed = options.seed};
    if (points.rows() > many_points && points.cols() > many_columns) line.search = Search::quick;
    if (!is_reported) line.search = Search::rough;
    try {
      execution.step("finding where they differ");
      result.frame =
          is_reported ? prepare_distance(points, line)->estimate(r, s, execution.part(0, 0)).frame
                      : Matrix(rough_direction(points, r, s, line));
    } catch (const SolverError&) {
      result.frame = between_the_means(points, r, s);
      result.frame_joins_means = true;
    }
  }
  result.positions = points * result.frame.col(0);
}

}  // namespace pwinfer
