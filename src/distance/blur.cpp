#include "core/alias.hpp"
#include "core/sort.hpp"
#include "pwinfer/distance.hpp"

namespace pwinfer {

Blur blur(const Samples& samples, const DistanceOptions& options, const Estimate& estimate) {
  const Vector r = normalized(samples.r);
  const Vector s = normalized(samples.s);
  const auto distance = prepare_distance(samples.points, options);
  const Matrix points =
      estimate.frame.size() > 0 ? samples.points * estimate.frame : samples.points;

  AliasTables tables;
  const auto first = tables.add({r.data(), static_cast<std::size_t>(r.size())});
  const auto second = tables.add({s.data(), static_cast<std::size_t>(s.size())});
  Stream stream(Key(options.seed, "median cost"), 0);
  Vector lengths(10'001);
  for (double& length : lengths) {
    const Index i = tables.draw(first, stream(), stream);
    length = (points.row(i) - points.row(tables.draw(second, stream(), stream))).norm();
  }
  return {{distance->value(r, r), distance->value(s, s)},
          std::pow(sorted(lengths)[lengths.size() / 2], options.p)};
}

}  // namespace pwinfer
