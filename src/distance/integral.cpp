#include "distance/integral.hpp"

#include "core/loops.hpp"
#include "core/watch.hpp"
#include "distance/frame_average.hpp"

namespace pwinfer {

Integral::Integral(Projector projector, Frames frames, const DistanceOptions& options,
                   double factor)
    : Distance(projector.size(), options.p),
      projector_(std::move(projector)),
      frames_(std::move(frames)),
      automatic_(frames_.random && options.n_projections == 0),
      most_frames_(options.max_projections),
      is_line_(options.k == 1),
      unit_(factor * projector_.unit()) {}

Index Integral::wave_size() const {
  return std::max<Index>(512 / frames_.per_block, 1) * frames_.per_block;
}

// Lines are cheap, and projecting several at once saves passes over the points.
Index Integral::group_size() const {
  if (!is_line_) return 1;
  const Index dimension = projector_.dimension();
  if (projector_.is_in_place()) return std::max(dimension, Projector::lines_at_once);
  return size() * dimension > 1 << 20 ? std::clamp<Index>(dimension / 24 * 8, 8, 32)
                                      : Projector::lines_at_once;
}

// Either each pass over the points is dear, or a group for each thread would take too much memory.
bool Integral::threads_share_groups() const {
  return projector_.is_in_place() || (is_line_ && size() > Projector::many_points);
}

FrameBlock Integral::wave(Index first, Index count) const {
  std::vector<FrameBlock> blocks(ceil_div(count, frames_.per_block));
  parallel_for(std::ssize(blocks),
               [&](Index i) { blocks[i] = frames_.block(first / frames_.per_block + i); });
  FrameBlock all{Matrix(blocks[0].columns.rows(), count * frames_.width),
                 Vector(count * frames_.width)};
  Index column = 0;
  for (const FrameBlock& block : blocks) {
    all.columns.middleCols(column, block.weights.size()) = block.columns;
    all.weights.segment(column, block.weights.size()) = block.weights;
    column += block.weights.size();
  }
  return all;
}

void Integral::for_each_frame(Index first, Index last,
                              const std::function<void(const View&)>& use) const {
  const Index width = frames_.width;
  RawBuffer shared;
  for (; first < last; first += wave_size()) {
    const Index size = std::min(wave_size(), last - first);
    const FrameBlock frames = wave(first, size);
    const auto use_group = [&](Index group, RawBuffer& storage) {
      const Index start = group * group_size();
      const Index count = std::min(group_size(), size - start);
      const auto points =
          projector_.project(frames.columns.middleCols(start * width, count * width), storage);
      const auto use_frame = [&](Index i) {
        heartbeat();
        use({first + start + i, points.middleCols(i * width, width),
             frames.weights.segment((start + i) * width, width)});
      };
      if (threads_share_groups()) return parallel_for(count, use_frame);
      for (Index i = 0; i < count; ++i) use_frame(i);
    };
    const Index groups = ceil_div(size, group_size());
    if (threads_share_groups()) {
      for (Index group = 0; group < groups; ++group) use_group(group, shared);
    } else {
      parallel_for(groups, [&](Index group) {
        thread_local RawBuffer storage;
        use_group(group, storage);
      });
    }
  }
}

// `add_wave(first, size, sums)` fills `count` sums for each `together` frames of a wave.
Vector Integral::add_waves(Index count, Index together,
                           const std::function<void(Index, Index, Sums)>& add_wave) const {
  std::vector<PowerSum> totals(count);
  for (Index first = 0; first < frames_.count; first += wave_size()) {
    const Index size = std::min(wave_size(), frames_.count - first);
    std::vector<PowerSum> sums(ceil_div(size, together) * count);
    add_wave(first, size, sums);
    for (Index start = 0; start < std::ssize(sums); start += count) {
      for (Index b = 0; b < count; ++b) totals[b].add(sums[start + b], p());
    }
  }
  return unit_ * roots_of(totals, p(), frames_.random ? static_cast<double>(frames_.count) : 1);
}

Vector Integral::average(Index count, const std::function<void(const View&, Sums)>& add) const {
  // Threads never add to the same sums.
  const Index together = threads_share_groups() ? 1 : group_size();
  return add_waves(count, together, [&](Index first, Index size, Sums sums) {
    for_each_frame(first, first + size, [&](const View& view) {
      add(view, sums.subspan((view.frame - first) / together * count, count));
    });
  });
}

Vector Integral::average_groups(Index count,
                                const std::function<void(Index, Index, Sums)>& add) const {
  return add_waves(count, group_size(), [&](Index first, Index size, Sums sums) {
    parallel_for(ceil_div(size, group_size()), [&](Index group) {
      const Index start = group * group_size();
      add(first + start, std::min(group_size(), size - start), sums.subspan(group * count, count));
    });
  });
}

Estimate Integral::integrate(const std::function<PowerSum(const View&)>& cost,
                             const Execution& execution) const {
  FrameAverage average(frames_, p());
  Index wanted = automatic_ ? average.frames_wanted(most_frames_) : frames_.count;
  for (Index done = 0; done < wanted;) {
    std::vector<PowerSum> costs(std::min(wave_size(), wanted - done));
    for_each_frame(done, done + std::ssize(costs),
                   [&](const View& view) { costs[view.frame - done] = cost(view); });
    for (const PowerSum& frame_cost : costs) average.add(frame_cost);
    done += std::ssize(costs);
    if (automatic_ && done == wanted) wanted = average.frames_wanted(most_frames_);
    execution.progress(static_cast<double>(done) / static_cast<double>(wanted));
  }
  Estimate estimate = average.estimate();
  estimate.value *= unit_;
  estimate.standard_error *= unit_;
  return estimate;
}

}  // namespace pwinfer
