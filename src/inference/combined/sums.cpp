#include "inference/combined/sums.hpp"

#include <numbers>

#include "core/loops.hpp"
#include "core/product.hpp"
#include "core/watch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "inference/combined/sums.cpp"
#include <hwy/foreach_target.h>
// The order matters.
#include <hwy/contrib/math/math-inl.h>

#include "core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

constexpr Index tile = Contrasts::tile;
constexpr Index half = tile / 2;
constexpr int zero_byte = 128;

using Floats = hn::CappedTag<float, 16>;
constexpr Floats floats;
constexpr Index float_lanes = hn::MaxLanes(floats);

// So many vectors of sums stay in the registers.
constexpr Index held = 8;

HWY_INLINE void sum_cell(const float* rows, std::span<const std::uint32_t> points, float* out) {
  for (Index first = 0; first < tile; first += held * float_lanes) {
    std::array<hn::Vec<Floats>, held> sums;
    sums.fill(hn::Zero(floats));
    for (const std::uint32_t point : points) {
      for (Index v = 0; v < held; ++v)
        sums[v] = hn::Add(sums[v], hn::Load(floats, rows + point * tile + first + v * float_lanes));
    }
    for (Index v = 0; v < held; ++v) hn::Store(sums[v], floats, out + first + v * float_lanes);
  }
}

// Adding the words and their high bytes gives both bytes' sums, with no shuffle to widen them.
HWY_INLINE void sum_run(const std::uint16_t* rows, std::span<const std::uint32_t> points,
                        std::uint16_t* out) {
  const hn::CappedTag<std::uint16_t, 32> words;
  constexpr Index width = hn::MaxLanes(words);
  constexpr Index count = std::min<Index>(half / width, 4);
  for (Index first = 0; first < half; first += count * width) {
    std::array<hn::Vec<decltype(words)>, 2 * count> sums;
    sums.fill(hn::Zero(words));
    for (const std::uint32_t& point : points) {
      const std::uint16_t* later = rows + (&point)[ScoredLine::padding] * half;
      __builtin_prefetch(later);
      __builtin_prefetch(later + half / 2);
      for (Index v = 0; v < count; ++v) {
        const auto row = hn::Load(words, rows + point * half + first + v * width);
        sums[v] = hn::Add(sums[v], row);
        sums[count + v] = hn::Add(sums[count + v], hn::ShiftRight<8>(row));
      }
    }
    for (Index v = 0; v < count; ++v) {
      hn::Store(hn::Sub(sums[v], hn::ShiftLeft<8>(sums[count + v])), words,
                out + first + v * width);
      hn::Store(sums[count + v], words, out + half + first + v * width);
    }
  }
}

HWY_INLINE void sum_cell(const std::uint16_t* rows, std::span<const std::uint32_t> points,
                         float* out) {
  constexpr std::size_t run = 256;  // bytes that cannot overflow a word
  alignas(64) std::array<std::uint16_t, tile> words;
  for (std::size_t done = 0; done < points.size(); done += run) {
    const std::size_t size = std::min(run, points.size() - done);
    sum_run(rows, points.subspan(done, size), words.data());
    const auto zeros = hn::Set(floats, static_cast<float>(zero_byte * size));
    for (Index i = 0; i < tile; i += float_lanes) {
      const auto whole = hn::PromoteTo(hn::Rebind<std::int32_t, Floats>(),
                                       hn::Load(hn::Rebind<std::uint16_t, Floats>(), &words[i]));
      const auto sums = hn::Sub(hn::ConvertTo(floats, whole), zeros);
      hn::Store(done == 0 ? sums : hn::Add(sums, hn::Load(floats, out + i)), floats, out + i);
    }
  }
}

template <class Number>
HWY_INLINE void sum_tile(const Number* rows, const ScoredLine& line, const float* steps, float* out,
                         Index stride) {
  alignas(64) std::array<float, most_cells * tile> cells;
  for (Index c = 0, begin = 0; c < line.scores.rows(); begin = line.ends[c++])
    sum_cell(rows, std::span(line.points).subspan(begin, line.ends[c] - begin), &cells[c * tile]);
  for (Index k = 0; k < line.scores.cols(); ++k) {
    for (Index first = 0; first < tile; first += held * float_lanes) {
      std::array<hn::Vec<Floats>, held> totals;
      totals.fill(hn::Zero(floats));
      for (Index c = 0; c < line.scores.rows(); ++c) {
        const auto score = hn::Set(floats, line.scores(c, k));
        for (Index v = 0; v < held; ++v)
          totals[v] = hn::MulAdd(
              score, hn::Load(floats, &cells[c * tile + first + v * float_lanes]), totals[v]);
      }
      for (Index v = 0; v < held; ++v) {
        const Index lane = first + v * float_lanes;
        hn::StoreU(hn::Mul(totals[v], hn::LoadU(floats, steps + lane)), floats,
                   out + k * stride + lane);
      }
    }
  }
}

}  // namespace

void sum_bytes(const std::uint16_t* rows, const ScoredLine& line, const float* steps, float* out,
               Index stride) {
  sum_tile(rows, line, steps, out, stride);
}

void sum_floats(const float* rows, const ScoredLine& line, const float* steps, float* out,
                Index stride) {
  sum_tile(rows, line, steps, out, stride);
}

// Rounds each value's size down after adding its point's offset, shifts that byte into its word,
// and returns the step. All are padded to whole vectors.
float round_to_bytes(const Vector& values, const Vector& offsets, std::uint16_t* out) {
  Vec largest = splat(0);
  for (Index i = 0; i < values.size(); i += lanes)
    largest = hn::Max(largest, hn::Abs(load(&values[i])));
  const double step = max_of(largest) / 126;
  const Vec scale = splat(step > 0 ? 1 / step : 0);
  for (Index i = 0; i < values.size(); i += lanes) {
    const Vec value = load(&values[i]);
    const Vec rounded =
        hn::CopySignToAbs(hn::MulAdd(hn::Abs(value), scale, load(&offsets[i])), value);
    const hn::Rebind<std::int32_t, Tag> wholes;
    const hn::Rebind<std::uint16_t, Tag> words;
    const auto byte =
        hn::DemoteTo(words, hn::Add(hn::DemoteTo(wholes, rounded), hn::Set(wholes, zero_byte)));
    hn::StoreU(hn::Or(hn::ShiftLeft<8>(hn::LoadU(words, out + i)), byte), words, out + i);
  }
  return static_cast<float>(step);
}

void add_likelihoods(const Eigen::Ref<const Eigen::ArrayXf>& squares, float* totals) {
  const auto most = hn::Set(floats, 70);  // so that a million terms stay finite
  for (Index i = 0; i < squares.size(); i += float_lanes) {
    const auto exponent = hn::Mul(hn::LoadU(floats, squares.data() + i), hn::Set(floats, 0.5F));
    hn::StoreU(hn::Add(hn::LoadU(floats, &totals[i]), hn::Exp(floats, hn::Min(exponent, most))),
               floats, &totals[i]);
  }
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(sum_bytes);
HWY_EXPORT(sum_floats);
HWY_EXPORT(round_to_bytes);
HWY_EXPORT(add_likelihoods);

ScoredLine::ScoredLine(const ScoredCells& line) {
  const auto& [cells, cell_scores] = line;
  const auto& sizes = cells.sizes;
  const Index fullest = std::ranges::max_element(sizes) - sizes.begin();
  std::array<std::uint32_t, most_cells> next{};
  std::vector<Index> used;
  std::uint32_t end = 0;
  for (Index c = 0; c < cells.shares.size(); ++c) {
    if (c == fullest || sizes[c] == 0) continue;
    next[c] = end;
    ends.push_back(end += sizes[c]);
    used.push_back(c);
  }
  next[fullest] = end;
  points.resize(cells.of_point.size() + padding);
  for (std::uint32_t i = 0; i < cells.of_point.size(); ++i) points[next[cells.of_point[i]]++] = i;
  // A draw sums to zero, so all scores may move by a constant.
  scores =
      (cell_scores(used, Eigen::seqN(0, cell_scores.cols())).rowwise() - cell_scores.row(fullest))
          .cast<float>();
}

namespace {

// Whether points with those numbers of observations keep enough digits in a byte. Rounding then
// adds under 1% to the variance that one observation brings.
bool fit_bytes(const Vector& counts) { return counts.maxCoeff() <= 24; }

}  // namespace

double Contrasts::bytes(const Moves& moves, const Vector& counts) {
  return static_cast<double>(moves.are_blocks ? 4 * moves.parts->size()
                                              : counts.size() * (fit_bytes(counts) ? 1 : 4));
}

Contrasts::Contrasts(const Moves& moves, const Vector& counts, Index draws,
                     const std::function<Writer()>& writer)
    : blocks_(moves.are_blocks ? moves.parts.get() : nullptr),
      points_(counts.size()),
      steps_(Eigen::ArrayXf::Ones(ceil_div(draws, tile) * tile)) {
  if (blocks_ == nullptr) {
    fill_tiles(*moves.parts, counts, draws, writer);
    return;
  }
  const Writer write = writer();
  Matrix all = Matrix::Zero(blocks_->size(), lanes());
  for (Index lane = 0; lane < draws; ++lane) write(lane, all.col(lane));
  // Survey weights may lie outside the range of a float.
  unit_ = all.cwiseAbs().maxCoeff();
  of_blocks_ = (all.transpose() / unit_).cast<float>();
}

void Contrasts::fill_tiles(const Parts& parts, const Vector& counts, Index draws,
                           const std::function<Writer()>& writer) {
  using Words = Eigen::Matrix<std::uint16_t, Eigen::Dynamic, Eigen::Dynamic>;
  constexpr Index half = tile / 2;
  constexpr Index strip = 16;  // words of a point that are stored together
  const bool has_bytes = fit_bytes(counts);
  has_bytes ? void(room_for(bytes_, points_ * lanes() / 2))
            : void(room_for(floats_, points_ * lanes()));
  // Offsets that are even over (0, 1) keep rounding from favouring heavy rows or light ones.
  const Index padded = ceil_div(points_, 8) * 8;
  const Vector offsets = Vector::NullaryExpr(padded, [](Index i) {
    const double turns = static_cast<double>(i + 1) * std::numbers::phi;
    return turns - std::floor(turns);
  });
  parallel_for(lanes() / tile, [&](Index t) {
    auto write = [&, of_parts = writer(), own = Vector(parts.size())](
                     Index lane, const Eigen::Ref<Vector>& out) mutable {
      of_parts(lane, parts.are_points() ? out : Eigen::Ref<Vector>(own));
      if (!parts.are_points()) parts.spread(own, out);
    };
    Vector values = Vector::Zero(padded);
    Words rounded = Words::Zero(has_bytes ? padded : 0, strip);
    for (Index word = 0; word < half; ++word) {
      for (const Index b : {half + word, word}) {
        heartbeat();
        const Index lane = t * tile + b;
        lane < draws ? write(lane, values.head(points_)) : void(values.setZero());
        if (has_bytes) {
          steps_[lane] = HWY_DYNAMIC_DISPATCH(round_to_bytes)(values, offsets,
                                                              rounded.col(word % strip).data());
        } else {
          Eigen::Map<Eigen::MatrixXf>(&floats_[t * tile * points_], tile, points_).row(b) =
              values.head(points_).cast<float>();
        }
      }
      if (has_bytes && (word + 1) % strip == 0)
        Eigen::Map<Words>(&bytes_[t * half * points_], half, points_)
            .middleRows<strip>(word + 1 - strip) = rounded.topRows(points_).transpose();
    }
  });
}

void Contrasts::sum(std::span<const ScoredCells> cut_lines, Lanes& out) const {
  const Index scores = cut_lines[0].scores.cols();
  out.resize(lanes(), scores * std::ssize(cut_lines));
  if (blocks_ != nullptr) {
    Eigen::MatrixXf totals(blocks_->size(), out.cols());
    parallel_for(std::ssize(cut_lines), [&](Index l) {
      const ScoredCells& line = cut_lines[l];
      const Matrix table = blocks_->tally(line.cells.of_point, line.scores.rows());
      totals.middleCols(l * scores, scores) = (unit_ * table * line.scores).cast<float>();
    });
    multiply(of_blocks_, totals, out.matrix());
    return;
  }
  const std::vector<ScoredLine> lines(cut_lines.begin(), cut_lines.end());
  for (Index first = 0; first < lanes(); first += tile) {
    heartbeat();
    for (Index l = 0; l < std::ssize(lines); ++l) {
      float* sums = &out(first, l * scores);
      if (floats_.empty()) {
        HWY_DYNAMIC_DISPATCH(sum_bytes)
        (&bytes_[first / 2 * points_], lines[l], &steps_[first], sums, lanes());
      } else {
        HWY_DYNAMIC_DISPATCH(sum_floats)
        (&floats_[first * points_], lines[l], &steps_[first], sums, lanes());
      }
    }
  }
}

void add_likelihoods(const Eigen::Ref<const Eigen::ArrayXf>& squares, float* totals) {
  HWY_DYNAMIC_DISPATCH(add_likelihoods)(squares, totals);
}

}  // namespace pwinfer
#endif
