#include "study/plan.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/support.hpp"
#include "distance/traits.hpp"
#include "inference/compare.hpp"
#include "inference/law_blocks.hpp"

namespace pwinfer {
namespace {

// A calibration's replication is a whole comparison, so a few make a block.
constexpr Index calibration_block = 4;

Key with_distance(Key key, const DistanceOptions& options) {
  return key.with(name_of(options.name))
      .with(options.p)
      .with(options.k)
      .with(options.lambda)
      .with(options.n_projections)
      .with(options.projections)
      .with(options.projection_weights);
}

// How the time of a solve grows with the points.
double cost_of(const Cell& cell, Index points) {
  return std::pow(points, is_dense(*cell.distance) ? 2 : 1);
}

Series law(const Cell& cell, const std::string& name, Key key, Index count,
           std::function<BlockFunction(Setting&)> start) {
  const Index points = point_count(cell.space);
  return {{with_distance(key.with(name), *cell.distance).bits(), blocks_for(count, points),
           with_distance(Key(0, name), *cell.distance).bits(), cost_of(cell, points)},
          {{name}},
          std::move(start)};
}

// Samples from the pair that `source` gives: r and then s. Where some distance is a maximum, a
// series of one replication follows, which records the pilot.
std::vector<Series> sampled_law(const Study& study, const Cell& cell, const std::string& name,
                                Key key, Index count, Sizes sizes,
                                const std::function<Matrix(const Setting&)>& source) {
  const auto pilot = [=](Setting& setting) {
    const Matrix pair = source(setting);
    return setting.warm_start(key, pair.col(0), pair.col(1), sizes);
  };
  std::vector<Series> plan{law(cell, name, key, count, [=](Setting& setting) {
    const Matrix pair = source(setting);
    std::optional<double> centre;
    if (setting.centre) centre = setting.distance->value(pair.col(0), pair.col(1));
    const auto warm = pilot(setting).distance;
    return finite_sample_blocks(warm ? *warm : *setting.distance, pair.col(0), pair.col(1), sizes,
                                centre, key.bits());
  })};
  if (!study.has_maxima) return plan;
  const std::string prefix = name == "finite" ? "" : name + "_";
  plan.push_back(
      {{Key(plan[0].task.identity, "pilot").bits(), {1, 1, 2}},
       {{prefix + "warm_start", 0, true}, {prefix + "pilot_misses", 1, true}},
       [=](Setting& setting) -> BlockFunction {
         const WarmStart found = pilot(setting);
         const Matrix row{{found.distance ? 1.0 : 0.0, static_cast<double>(found.misses)}};
         return [row](Index /*first*/, Index /*count*/) { return Matrix(row); };
       }});
  return plan;
}

Matrix side_by_side(const Vector& r, const Vector& s) {
  return (Matrix(r.size(), 2) << r, s).finished();
}

std::vector<Series> finite_series(const Study& study, const Cell& cell) {
  return sampled_law(study, cell, "finite", samples_key(study, cell), study.replications,
                     cell.sizes, [](const Setting& setting) {
                       return side_by_side(setting.population.r, setting.population.s);
                     });
}

Series limit_series(const Study& study, const Cell& cell) {
  const Index divisor = std::gcd(cell.sizes.n, cell.sizes.m);
  const Sizes ratio{cell.sizes.n / divisor, cell.sizes.m / divisor};
  const Key key = population_key(study, cell).with(ratio.n).with(ratio.m);
  return law(cell, "limit", key, study.limit_draws, [ratio, key](const Setting& setting) {
    return limit_blocks(*setting.distance, setting.population.r, setting.population.s, ratio,
                        key.bits());
  });
}

std::vector<Series> bootstrap_series(const Study& study, const Cell& cell) {
  const Sizes sizes = resample_sizes(cell.sizes, cell.inference.resample_exponent.value_or(1));
  const Key key = samples_key(study, cell).with(sizes.n).with(cell.inference.resamples);
  return sampled_law(study, cell, "bootstrap", key, cell.inference.resamples, sizes,
                     [&](const Setting& setting) { return observed_pair(study, cell, setting); });
}

// What an analyst would have of a replication.
Samples as_seen(const Matrix& points, const Resamples& drawn, Support support) {
  Vector r(points.rows());
  Vector s(points.rows());
  drawn.draw(0, r, s);
  if (support == Support::known) return {points, r, s};
  const Order kept = occupied(r, s);
  return {rows_of(points, kept), rows_of(r, kept), rows_of(s, kept)};
}

// Its columns are the estimate, the p-value and the interval's ends.
Series calibration_series(const Study& study, const Cell& cell, const InferenceOptions& options,
                          std::vector<Series::Output> outputs) {
  const Key key = samples_key(study, cell);
  const Key identity = with_distance(key, *cell.distance)
                           .with(name_of(options.test))
                           .with(name_of(options.interval))
                           .with(name_of(cell.support))
                           .with(options.resamples)
                           .with(options.resample_exponent.value_or(0))
                           .with(options.level);
  const auto start = [&cell, options, key](const Setting& setting) -> BlockFunction {
    const Samples& population = setting.population;
    return [=, &cell, &population,
            draws = samples_from(population.r, population.s, cell.sizes, key.bits())](Index first,
                                                                                      Index count) {
      Matrix rows = Matrix::Zero(count, 4);
      for (Index b = 0; b < count; ++b) {
        const Samples seen = as_seen(population.points, draws(first + b, 1), cell.support);
        CompareOptions request{{}, *cell.distance, options};
        request.distance.seed = key.with(first + b).bits();
        const Comparison found = compare(data_view(seen.points, seen.points, seen.r, seen.s),
                                         request, Audience::calibration, {});
        rows(b, 0) = found.estimate.value;
        rows(b, 1) = found.p_value.value_or(0);
        if (found.interval) rows.row(b).tail(2) << found.interval->lower, found.interval->upper;
      }
      return rows;
    };
  };
  const Key family(0, name_of(options.test) + name_of(options.interval));
  const Index points = std::min(point_count(cell.space), cell.sizes.n + cell.sizes.m);
  return {{identity.bits(), Blocks{study.replications, calibration_block, 4},
           with_distance(family, *cell.distance).bits(),
           static_cast<double>(options.resamples) * cost_of(cell, points)},
          std::move(outputs),
          start};
}

// Tests and intervals are series of their own, so a sweep over both computes each method once.
// The slope interval starts at 0 unless its permutation test rejects, so that comes with it.
std::vector<Series> calibration_plan(const Study& study, const Cell& cell) {
  const InferenceOptions& wanted = cell.inference;
  std::vector<Series> plan;
  const bool is_slope = wanted.interval == IntervalMethod::slope;
  const bool is_free =
      is_slope && (wanted.test == TestMethod::permutation || wanted.test == TestMethod::combined);
  if (wanted.interval != IntervalMethod::none) {
    InferenceOptions options = wanted;
    if (!is_free) options.test = is_slope ? TestMethod::permutation : TestMethod::none;
    plan.push_back(calibration_series(study, cell, options, {{"lower", 2}, {"upper", 3}}));
    if (is_free) plan.back().outputs.push_back({"p_value", 1});
  }
  if (wanted.test != TestMethod::none && !is_free) {
    InferenceOptions options = wanted;
    options.interval = IntervalMethod::none;
    plan.push_back(calibration_series(study, cell, options, {{"p_value", 1}}));
  }
  plan.at(0).outputs.push_back({"estimate", 0});
  return plan;
}

}  // namespace

Key population_key(const Study& study, const Cell& cell) {
  return space_key(cell.space, study.seed).with(cell.separation);
}

Key samples_key(const Study& study, const Cell& cell) {
  return population_key(study, cell).with("samples").with(cell.sizes.n).with(cell.sizes.m);
}

Matrix observed_pair(const Study& study, const Cell& cell, const Setting& setting) {
  const auto& [points, r, s] = setting.population;
  const auto draws = samples_from(r, s, cell.sizes, samples_key(study, cell).bits());
  const Samples first = as_seen(points, draws(0, 1), Support::known);
  return side_by_side(normalized(first.r), normalized(first.s));
}

std::vector<Series> plan_cell(const Study& study, const Cell& cell) {
  if (study.kind == StudyKind::calibration) return calibration_plan(study, cell);
  std::vector<Series> plan = finite_series(study, cell);
  plan.push_back(limit_series(study, cell));
  if (study.kind == StudyKind::bootstrap)
    std::ranges::move(bootstrap_series(study, cell), std::back_inserter(plan));
  return plan;
}

std::vector<Series> plan_study(const Study& study, Settings& settings) {
  std::vector<Series> all;
  std::map<std::uint64_t, std::size_t> places;
  for (const Cell& cell : study.cells) {
    for (Series& series : plan_cell(study, cell)) {
      series.task.name =
          fmt::format("cell {}, {}", &cell - study.cells.data(), series.outputs[0].name);
      series.task.start = [&, start = series.start] { return start(settings.of(cell)); };
      const auto [place, is_new] = places.emplace(series.task.identity, all.size());
      if (is_new) all.push_back(series);
      auto& outputs = all[place->second].outputs;
      for (const Series::Output& output : series.outputs) {
        if (std::ranges::count(outputs, output.name, &Series::Output::name) == 0)
          outputs.push_back(output);
      }
    }
  }
  return all;
}

}  // namespace pwinfer
