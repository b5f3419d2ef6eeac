#include "transport/line/bundle.hpp"

#include "core/memory.hpp"

namespace pwinfer {
namespace {

bool fit_bytes(const Eigen::Ref<const Batch>& columns) {
  for (Index b = 0; b < columns.cols(); ++b) {
    const auto weights = columns.col(b).array();
    const auto nearest_byte = (weights.max(0).min(255) + 0x1p52) - 0x1p52;
    if ((weights - nearest_byte).abs().sum() != 0) return false;
  }
  return true;
}

template <Index Width, class Number>
void interleave(const Eigen::Ref<const Batch>& columns, Number* out) {
  const double* in = columns.data();
  const Index stride = columns.outerStride();
  for (Index i = 0, points = columns.rows(); i < points; ++i) {
    for (Index b = 0; b < Width; ++b) *out++ = static_cast<Number>(in[b * stride + i]);
  }
}

}  // namespace

Bundle::Bundle(const Eigen::Ref<const Batch>& columns, Vector column_totals)
    : totals(std::move(column_totals)) {
  const auto fill = [&](auto& table) {
    table.resize(width(), columns.rows());
    prepare_pages(table.data(), table.size() * sizeof(*table.data()));
    if (width() == 1) return interleave<1>(columns, table.data());
    interleave<full_width>(columns, table.data());
  };
  fit_bytes(columns) ? fill(counts) : fill(reals);
}

}  // namespace pwinfer
