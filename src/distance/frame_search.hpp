#pragma once

#include "core/random.hpp"
#include "distance/line_cost.hpp"
#include "projection/ascent.hpp"
#include "projection/projector.hpp"
#include "pwinfer/distance.hpp"

namespace pwinfer {

/// The distinct local maxima that a search found, the highest first, in the projector's unit.
struct Maxima {
  std::vector<Maximum> list;
  Index starts = 0;    ///< 0 when the maximum is certain
  Index agreeing = 0;  ///< the starts that ended at the highest value
};

/// Maximises the distance over frames of k columns. The search is a fixed function of the pair of
/// distributions, as a permutation test needs. Unless rough or regularised, it never ends below the
/// distance along any one column.
class FrameSearch {
 public:
  FrameSearch(const PointList& points, const DistanceOptions& options);

  [[nodiscard]] const Projector& projector() const { return projector_; }
  [[nodiscard]] bool is_regularized() const { return options_.lambda > 0; }
  /// Whether it climbs from starts, and so could miss the maximum.
  [[nodiscard]] bool climbs() const { return options_.k < projector_.dimension() && !sweeps(); }

  /// The share of its value by which a climb may stop short of its maximum.
  [[nodiscard]] double accuracy() const;

  [[nodiscard]] std::unique_ptr<FrameCost> cost(const Vector& r, const Vector& s) const;

  /// The full search. Threads share its starts.
  [[nodiscard]] Maxima search(const Vector& r, const Vector& s) const;

  /// Climbs from the given frames, with no search for others.
  [[nodiscard]] Maxima climb(const Vector& r, const Vector& s,
                             const std::vector<Maximum>& starts) const;

 private:
  struct Effort {
    Index candidates;  // frames that are only evaluated
    Index starts;      // the best of them and the moments' frames, which climb roughly
    Index finalists;   // the best of those, which climb to the end
    Index hops;        // restarts near the best, where kinks make many small maxima
    double rough;      // the tolerance of a rough climb
    double fine;       // and of a finalist's
  };

  [[nodiscard]] bool is_quick() const { return options_.search != Search::thorough; }
  [[nodiscard]] bool is_line() const { return options_.k == 1 && !is_regularized(); }
  [[nodiscard]] bool sweeps() const { return projector_.dimension() == 2 && is_line(); }
  [[nodiscard]] double tolerance() const;
  [[nodiscard]] Effort effort(const Vector& r, const Vector& s) const;

  [[nodiscard]] Maximum evaluated(const Vector& r, const Vector& s, Matrix frame,
                                  double tolerance) const;
  [[nodiscard]] Matrix best_lines(const Vector& r, const Vector& s,
                                  std::vector<Maximum> lines) const;
  [[nodiscard]] Maxima raised_to_columns(const Vector& r, const Vector& s, Maxima maxima) const;
  [[nodiscard]] std::vector<Maximum> best_starts(const Vector& r, const Vector& s,
                                                 const Effort& effort, const Matrix& lines) const;
  [[nodiscard]] Maxima search_with(const Vector& r, const Vector& s, const Effort& effort,
                                   const Matrix& lines) const;
  [[nodiscard]] std::vector<Maximum> ascend_all(const Vector& r, const Vector& s,
                                                std::vector<Maximum> starts, double tolerance,
                                                bool must_converge) const;

  Projector projector_;
  DistanceOptions options_;
  Key key_;
};

/// All the global maxima of the plain distance over directions in the plane, by branch and bound,
/// to that relative tolerance.
std::vector<Maximum> sweep_plane(const Projector& projector, LineCost& cost, double tolerance);

/// The maximum over frames, with or without regularisation. With k = d nothing is projected.
std::unique_ptr<Distance> prepare_robust(const PointList& points, const DistanceOptions& options);

}  // namespace pwinfer
