#pragma once

#include <optional>
#include <span>

#include "core/power_sum.hpp"
#include "core/sample_view.hpp"
#include "projection/frames.hpp"
#include "projection/projector.hpp"
#include "pwinfer/distance.hpp"

namespace pwinfer {

/// What the integral distances share: the average of a cost over frames.
///
/// Frames are made a wave at a time, and a thread takes a group of them. Sums run in this fixed
/// order, so they do not depend on the threads.
class Integral : public Distance {
 public:
  /// `factor` multiplies every distance.
  Integral(Projector projector, Frames frames, const DistanceOptions& options, double factor = 1);

  [[nodiscard]] Index random_frames() const final { return frames_.random ? frames_.count : 0; }

 protected:
  /// The points' projections on the columns of a frame, and the columns' weights.
  struct View {
    Index frame;
    Eigen::Ref<const Matrix> points;
    Eigen::Ref<const Vector> weights;
  };

  using Sums = std::span<PowerSum>;

  [[nodiscard]] const Frames& frames() const { return frames_; }

  /// Calls `use` for the frames from `first` to `last`, on the threads.
  void for_each_frame(Index first, Index last, const std::function<void(const View&)>& use) const;

  /// The rooted averages of `count` problems, where `add` adds one frame's weighted costs.
  [[nodiscard]] Vector average(Index count,
                               const std::function<void(const View&, Sums)>& add) const;

  /// The same where `add(first, size, sums)` takes a group of frames, and projects nothing.
  [[nodiscard]] Vector average_groups(Index count,
                                      const std::function<void(Index, Index, Sums)>& add) const;

  /// One rooted average with its error.
  [[nodiscard]] Estimate integrate(const std::function<PowerSum(const View&)>& cost,
                                   const Execution& execution) const;

 private:
  [[nodiscard]] Index wave_size() const;
  [[nodiscard]] Index group_size() const;
  [[nodiscard]] bool threads_share_groups() const;
  [[nodiscard]] FrameBlock wave(Index first, Index count) const;
  [[nodiscard]] Vector add_waves(Index count, Index together,
                                 const std::function<void(Index, Index, Sums)>& add_wave) const;

  Projector projector_;
  Frames frames_;
  bool automatic_;
  Index most_frames_;
  bool is_line_;
  double unit_;
};

/// The lines that the sliced distance averages over.
struct Slicing {
  Slicing(const PointList& points, const DistanceOptions& options);

  std::optional<Matrix> flat;  ///< the points in their own span, if the frames are for that
  double factor = 1;           ///< from the distance there to the whole space's
  Frames frames;
};

/// The integral projection robust Wasserstein distance with k = 1.
std::unique_ptr<Distance> prepare_sliced(const PointList& points, const DistanceOptions& options);

/// Its estimate, with the same bits, by a faster way for many points. Nothing if that does not
/// apply.
std::optional<Estimate> large_sliced_estimate(SampleView& samples, const DistanceOptions& options,
                                              const Execution& execution);

/// The same as `prepare_sliced` with k >= 2.
std::unique_ptr<Distance> prepare_subspace_integral(const PointList& points,
                                                    const DistanceOptions& options);

}  // namespace pwinfer
