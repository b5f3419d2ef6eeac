#include "transport/exact/transport.hpp"

#include "pwinfer/error.hpp"

namespace pwinfer {
namespace {

// A plan's dearest arc may cost this little of the largest cost, and keep about ten digits.
constexpr double least_share = 1e-5;

}  // namespace

double ExactTransport::longest_move() const {
  double longest = 0;
  simplex_.for_each_arc(
      [&](int i, int j, double /*mass*/) { longest = std::max(longest, length(i, j)); });
  return longest;
}

void ExactTransport::use_unit(double unit) { costs_.fill(x_, y_, p_, unit_ = unit); }

// Looks for a unit at which the plan uses no capped cost, and its costs are not negligible.
PowerSum ExactTransport::settle() {
  double too_small = 0;
  double too_large = 1;
  for (int round = 0; round < 10'000; ++round) {
    double dearest = 0;
    simplex_.for_each_arc(
        [&](int i, int j, double /*mass*/) { dearest = std::max(dearest, costs_(i, j)); });
    const bool is_capped = unit_ < 1 && dearest >= 1 - 1e-12;
    if (!is_capped && dearest > least_share * costs_.largest) return {simplex_.cost(), unit_};
    const double longest = longest_move();
    if (longest < 1e-150) return {};
    (is_capped ? too_small : too_large) = unit_;
    // Where the two meet, a sliver of mass must take a dear arc, and the larger unit has to do.
    if (!is_capped && too_small * std::pow(2, 1 / p_) >= too_large) return {simplex_.cost(), unit_};
    double unit = std::min(longest * std::pow(least_share, -0.5 / p_), too_large);
    if (too_small > 0) {
      unit = too_small * std::pow(2, 1 / p_) >= too_large ? too_large
                                                          : std::sqrt(too_small * too_large);
    }
    use_unit(unit);
    simplex_.reprice();
  }
  throw SolverError("the network simplex found no scale for its costs");
}

PowerSum ExactTransport::solve(Matrix x, Matrix y, const Vector& r, const Vector& s,
                               bool same_marginals) {
  require_room_for_costs(x.rows(), y.rows());
  x_ = std::move(x);
  y_ = std::move(y);
  use_unit(1);
  if (same_marginals) {
    simplex_.reprice();
  } else {
    simplex_.solve(r, s);
  }
  const PowerSum cost = settle();
  start_ = simplex_.basis;
  start_unit_ = unit_;
  return cost;
}

PowerSum ExactTransport::resolve(const Vector& r, const Vector& s) {
  if (unit_ != start_unit_) {
    use_unit(1);
    simplex_.solve(r, s);
    start_ = simplex_.basis;
    start_unit_ = 1;
  } else {
    simplex_.basis = start_;
    simplex_.resolve(r, s);
  }
  return settle();
}

PowerSum ExactTransport::slope(const Vector& g, const Vector& h) {
  // A direction may move mass along any arc, so none may be capped.
  if (unit_ < 1) {
    use_unit(1);
    simplex_.reprice();
  }
  return {simplex_.slope(g, h)};
}

}  // namespace pwinfer
