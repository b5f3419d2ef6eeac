#include "data/data_set.hpp"

#include "core/require.hpp"
#include "core/text.hpp"

namespace pwinfer {

DataSet data_view(const Points& x, const Points& y, Vector x_weights, Vector y_weights) {
  const auto view = [](const Points& points) {
    using Stride = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
    return std::make_shared<const Points>(Eigen::Map<const Matrix, 0, Stride>(
        points.data(), points.rows(), points.cols(), {points.outerStride(), points.innerStride()}));
  };
  DataSet data{{{"x", view(x), std::move(x_weights)}, {"y", view(y), std::move(y_weights)}}};
  for (Index j = 1; j <= x.cols(); ++j) data.columns.push_back(std::to_string(j));
  return data;
}

DataSet data_set(const Points& x, const Points& y, Vector x_weights, Vector y_weights) {
  require(x.cols() == y.cols(), "the samples have {} and {} coordinates", x.cols(), y.cols());
  const auto both = std::make_shared<Matrix>(x.rows() + y.rows(), x.cols());
  *both << x, y;
  DataSet data = data_view(both->topRows(x.rows()), both->bottomRows(y.rows()),
                           std::move(x_weights), std::move(y_weights));
  data.storage = both;
  return data;
}

DataSet DataSet::pair(std::size_t first, std::size_t second) const {
  return {{groups.at(first), groups.at(second)},
          columns,
          ignored,
          {},
          grouping,
          storage,
          kinds,
          shown_design,
          design_reason,
          design_doubt,
          tested ? std::make_shared<const DataSet>(tested->pair(first, second)) : nullptr,
          marks,
          places};
}

SampleView two_samples(const DataSet& data) {
  if (data.groups.size() != 2) {
    std::vector<std::string> items;
    for (const Group& group : data.groups)
      items.push_back(
          fmt::format("{} ({})", printable(group.name), group.points->rows() + group.dropped));
    refuse("{} has {}, where two are needed: {}", data.grouping,
           counted(std::ssize(items), "group"), listed(items));
  }
  for (const Group& group : data.groups) {
    require(group.points->rows() > 0 || group.dropped == 0, "{} has no row without a missing value",
            printable(group.name));
  }
  const Group& first = data.groups[0];
  const Group& second = data.groups[1];
  const auto layout = [](const Points& points) {
    return std::tuple(points.data(), points.rows(), points.cols(), points.innerStride(),
                      points.outerStride());
  };
  if (layout(*first.points) == layout(*second.points) && first.weights.size() > 0 &&
      second.weights.size() > 0)
    return SampleView::on(*first.points, first.weights, second.weights);
  return SampleView::of(*first.points, *second.points, first.weights, second.weights);
}

}  // namespace pwinfer
