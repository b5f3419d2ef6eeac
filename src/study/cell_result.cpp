#include "study/cell_result.hpp"

namespace pwinfer {
namespace {

const Matrix& values_of(const CellResult& result, std::string_view name) {
  return std::ranges::find(result.datasets, name, &Dataset::name)->values;
}

void add_mean(Record& results, const std::string& name, const Eigen::ArrayXd& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = values.size() == 0 ? HUGE_VAL : values.mean();
  const double spread = values.size() == 0 ? 0 : (values - mean).matrix().stableNorm();
  results.emplace_back(name, mean);
  results.emplace_back(name + "_se", spread / count);
  if (values.size() == 0) results.back().second = HUGE_VAL;
}

void add_calibration(CellResult& result, const InferenceOptions& options, double truth) {
  constexpr double rounding = 1e-9;
  if (options.test != TestMethod::none) {
    const auto rejects = [&](double p_value) { return options.rejects(p_value) ? 1.0 : 0.0; };
    add_mean(result.results, "rejection_rate", values_of(result, "p_value").unaryExpr(rejects));
  }
  if (options.interval == IntervalMethod::none) return;
  const Eigen::ArrayXd lower = values_of(result, "lower");
  const Eigen::ArrayXd upper = values_of(result, "upper");
  add_mean(result.results, "coverage",
           (lower <= truth * (1 + rounding) && upper >= truth * (1 - rounding)).cast<double>());
  Eigen::ArrayXd widths = upper - lower;
  const Index bounded = std::remove(widths.begin(), widths.end(), HUGE_VAL) - widths.begin();
  add_mean(result.results, "mean_width", widths.head(bounded));
  result.results.emplace_back("bounded_rate",
                              static_cast<double>(bounded) / static_cast<double>(upper.size()));
}

}  // namespace

CellResult summarize_cell(const Study& study, const Cell& cell, const Setting& setting,
                          const std::function<Matrix(const Task&)>& replications) {
  const Key population = population_key(study, cell);
  CellResult result{
      cell.parameters,
      {},
      {{"points", setting.population.points, space_key(cell.space, study.seed).bits(), true},
       {"r", setting.population.r, population.with("r").bits()},
       {"s", setting.population.s, population.with("s").bits()}}};
  result.attributes.emplace_back("population_value", setting.estimate.value);
  result.attributes.emplace_back("frames", setting.estimate.n_projections);
  if (setting.estimate.frame.size() > 0)
    result.datasets.push_back({"frame", setting.estimate.frame, 0, true});
  for (const Series& series : plan_cell(study, cell)) {
    const Matrix rows = replications(series.task);
    for (const Series::Output& output : series.outputs) {
      if (output.is_attribute) {
        result.attributes.emplace_back(output.name, static_cast<Index>(rows(0, output.column)));
      } else {
        result.datasets.push_back(
            {output.name, rows.col(output.column), series.identity_of(output)});
      }
    }
  }

  if (study.kind == StudyKind::calibration) {
    add_calibration(result, cell.inference, setting.estimate.value);
    return result;
  }
  const auto add_fit = [&](const char* name, const char* first, const char* second) {
    result.results.emplace_back(
        name, kolmogorov_smirnov(values_of(result, first), values_of(result, second)));
  };
  add_fit("ks", "finite", "limit");
  if (study.kind == StudyKind::bootstrap) {
    const Matrix pair = observed_pair(study, cell, setting);
    result.datasets.push_back({"r_hat", pair.col(0)});
    result.datasets.push_back({"s_hat", pair.col(1)});
    add_fit("ks_bootstrap_finite", "bootstrap", "finite");
    add_fit("ks_bootstrap_limit", "bootstrap", "limit");
  }
  return result;
}

}  // namespace pwinfer
