#include <algorithm>

#include "transport/line/solvers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/line/band.cpp"
#include <hwy/foreach_target.h>

#include "transport/power-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

// Four vectors at a time hide the latency of the additions, and still fit the registers.
constexpr Index unroll = 4;
constexpr Index strip = unroll * lanes;
using Strip = std::array<Vec, unroll>;

HWY_INLINE Strip load_strip(const double* from) {
  return {load(from), load(from + lanes), load(from + 2 * lanes), load(from + 3 * lanes)};
}

HWY_INLINE Strip zero_strip() { return {splat(0), splat(0), splat(0), splat(0)}; }

HWY_INLINE void store_strip(const Strip& values, double* to) {
  for (Index v = 0; v < unroll; ++v) store(values[v], to + v * lanes);
}

HWY_INLINE void add_to(Strip& sums, const double* row) {
  for (Index v = 0; v < unroll; ++v) sums[v] = hn::Add(sums[v], load(row + v * lanes));
}

// The slope of (excess)+ when the excess changes at the rate `change`.
HWY_INLINE Vec hinge_slope(Vec excess, Vec change, Vec tolerance) {
  const Vec at_tie =
      hn::IfThenElseZero(hn::Ge(excess, hn::Neg(tolerance)), hn::Max(change, splat(0)));
  return hn::IfThenElse(hn::Gt(excess, tolerance), change, at_tie);
}

template <bool Derivative>
void add_diagonal(const Line& line, Vec tolerance, const Tile& tile, Index lane, double* out) {
  Strip sums = load_strip(out);
  Strip excess = zero_strip();
  Strip change = zero_strip();
  for (Index i = 0; i + 1 < line.size(); ++i) {
    const Index row = line.order[i] * tile_width + lane;
    add_to(excess, tile.r + row);
    if constexpr (Derivative) add_to(change, tile.g + row);
    const Vec gap = splat(line.table[i]);
    for (Index v = 0; v < unroll; ++v) {
      const Mask apart = hn::Gt(hn::Abs(excess[v]), tolerance);
      Vec term = hn::IfThenElseZero(apart, hn::Abs(excess[v]));
      if constexpr (Derivative) {
        const Vec outward = hn::Xor(change[v], hn::And(excess[v], hn::SignBit(tag)));
        term = hn::IfThenElse(apart, outward, hn::Abs(change[v]));
      }
      sums[v] = hn::MulAdd(gap, term, sums[v]);
    }
  }
  store_strip(sums, out);
}

void accumulate(const Line& line, const double* tile, double* out) {
  Strip sums = zero_strip();
  for (Index i = 0; i + 1 < line.size(); ++i) {
    add_to(sums, tile + line.order[i] * tile_width);
    store_strip(sums, out + i * strip);
  }
}

struct Cumulative {
  double* mass;
  double* change;
};

// Adds the terms w_ij (F_i - G_j)+. G grows with j, so a row ends when no lane is left.
template <bool Derivative>
void add_band(const Line& line, Vec tolerance, Cumulative f, Cumulative g, double* out) {
  const Index gaps = line.size() - 1;
  const Vec floor = Derivative ? hn::Neg(tolerance) : tolerance;
  Strip sums = load_strip(out);
  const double* row = line.table.data();
  for (Index i = 0; i < gaps; row += gaps - i, ++i) {
    const Strip ahead = load_strip(f.mass + i * strip);
    for (Index j = i; j < gaps; ++j) {
      Strip excess = load_strip(g.mass + j * strip);
      for (Index v = 0; v < unroll; ++v) excess[v] = hn::Sub(ahead[v], excess[v]);
      const Vec most = hn::Max(hn::Max(excess[0], excess[1]), hn::Max(excess[2], excess[3]));
      if (hn::AllFalse(tag, hn::Ge(most, floor))) break;
      const Vec weight = splat(row[j - i]);
      for (Index v = 0; v < unroll; ++v) {
        Vec term = hn::IfThenElseZero(hn::Gt(excess[v], tolerance), excess[v]);
        if constexpr (Derivative) {
          const Vec change = hn::Sub(load(f.change + i * strip + v * lanes),
                                     load(g.change + j * strip + v * lanes));
          term = hinge_slope(excess[v], change, tolerance);
        }
        sums[v] = hn::MulAdd(weight, term, sums[v]);
      }
    }
  }
  store_strip(sums, out);
}

template <bool Derivative>
void add_tile(const Line& line, double p, Vec tolerance, const Tile& tile, double* sums) {
  thread_local Buffer buffer;
  const Index size = p == 1 ? 0 : line.size() * strip;
  double* scratch = room_for(buffer, 4 * size);
  const Cumulative f{scratch, scratch + 2 * size};
  const Cumulative g{scratch + size, scratch + 3 * size};
  for (Index lane = 0; lane < tile_width; lane += strip) {
    if (p == 1) {
      add_diagonal<Derivative>(line, tolerance, tile, lane, sums + lane);
      continue;
    }
    accumulate(line, tile.r + lane, f.mass);
    accumulate(line, tile.s + lane, g.mass);
    if constexpr (Derivative) {
      accumulate(line, tile.g + lane, f.change);
      accumulate(line, tile.h + lane, g.change);
    }
    add_band<Derivative>(line, tolerance, f, g, sums + lane);
    add_band<Derivative>(line, tolerance, g, f, sums + lane);
  }
}

// Adds weight * |x[j] - x[0]|^p to out[j]. Both arrays have room for a last, partial vector.
template <class Power>
void add_costs(Power power, const double* x, Index count, double weight, double* out) {
  for (Index j = 0; j < count; j += lanes) {
    store(hn::MulAdd(splat(weight), power(hn::Sub(load(x + j), splat(x[0]))), load(out + j)),
          out + j);
  }
}

}  // namespace

void band_tile(const Line& line, double p, double tolerance, const Tile& tile, double* sums) {
  if (tile.g == nullptr) {
    add_tile<false>(line, p, splat(tolerance), tile, sums);
  } else {
    add_tile<true>(line, p, splat(tolerance), tile, sums);
  }
}

Buffer mixed_differences(const Line& line, double p) {
  const Index size = line.size();
  Matrix positions = Matrix::Zero(size + lanes, line.weights.size());
  positions.topRows(size) = line.positions;
  const auto costs_from = [&](Index i, Vector& costs) {
    costs.setZero(size + lanes);
    for (Index q = 0; q < positions.cols(); ++q) {
      with_power(p, [&](auto power) {
        add_costs(power, &positions(i, q), size - i, line.weights[q], &costs[i]);
      });
    }
  };
  Buffer table(size * (size - 1) / 2);
  double* out = table.data();
  Vector near;
  Vector far;
  costs_from(0, far);
  for (Index i = 0; i + 1 < size; ++i) {
    costs_from(i + 1, near);
    *out++ = far[i + 1];
    for (Index j = i + 1; j + 1 < size; ++j) {
      *out++ = (far[j + 1] - far[j]) - (near[j + 1] - near[j]);
    }
    far.swap(near);
  }
  return table;
}

void walk_tile(std::span<const Step> steps, const Tile& tile, double* out) {
  for (Index lane = 0; lane < tile_width; lane += strip) {
    Strip sums = load_strip(out + lane);
    Strip df = zero_strip();
    Strip dg = zero_strip();
    const auto row_of = [&](const Step& step) {
      return (step.second ? tile.h : tile.g) + step.point * tile_width + lane;
    };
    for (const Step& step : steps) {
      if (steps.size() > 4096) {
        const double* ahead =
            row_of(steps[std::min<std::size_t>(&step - steps.data() + 12, steps.size() - 1)]);
        for (Index i = 0; i < strip; i += 8) __builtin_prefetch(ahead + i);
      }
      // Both sums take the row, one of them times zero: the side is too random to branch on.
      const double* row = row_of(step);
      const Vec to_g = splat(static_cast<double>(step.second));
      const Vec to_f = hn::Sub(splat(1), to_g);
      for (Index v = 0; v < unroll; ++v) {
        const Vec mass = load(row + v * lanes);
        df[v] = hn::MulAdd(to_f, mass, df[v]);
        dg[v] = hn::MulAdd(to_g, mass, dg[v]);
        const Vec moved = hn::IfThenElse(hn::Gt(to_g, to_f), dg[v], df[v]);
        const Vec excess = hn::Max(hn::Sub(df[v], dg[v]), splat(0));
        sums[v] = hn::Add(
            sums[v], hn::MulAdd(splat(step.linear), moved, hn::Mul(splat(step.hinge), excess)));
      }
    }
    store_strip(sums, out + lane);
  }
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(band_tile);
HWY_EXPORT(mixed_differences);
HWY_EXPORT(walk_tile);

Buffer band_table(const Line& line, double p) {
  if (p != 1) return HWY_DYNAMIC_DISPATCH(mixed_differences)(line, p);
  const Index gaps = line.size() - 1;
  const Vector widths =
      (line.positions.bottomRows(gaps) - line.positions.topRows(gaps)).cwiseAbs() * line.weights;
  return {widths.data(), widths.data() + gaps};
}

void solve_band(const Line& line, double p, double tolerance, const Tile& tile, double* sums) {
  HWY_DYNAMIC_DISPATCH(band_tile)(line, p, tolerance, tile, sums);
}

void solve_walk(std::span<const Step> steps, const Tile& tile, double* sums) {
  HWY_DYNAMIC_DISPATCH(walk_tile)(steps, tile, sums);
}

}  // namespace pwinfer
#endif
