#include "inference/combined/families.hpp"

#include <Eigen/Cholesky>
#include <utility>

#include "core/watch.hpp"

namespace pwinfer {
namespace {

// So that a few wild rows do not set a column's correlations and distances.
constexpr double most_deviations = 4;

// Standardised values are rounded to this, so that ties between distances hold in any units.
constexpr double grain = 0x1p-20;

// Correlations take time with the square of the columns, and mean little with under four rows to a
// column. So the number of columns that are related follows the rows, within these bounds.
constexpr double rows_for_correlations = 4;
constexpr std::array<double, 2> related_bounds{16, 100};

// Every pair up to 11 columns. Past that, the most correlated, which are the likeliest to change.
constexpr Index most_pairs = 64;

// With N rows, eigenvalues under a few times (d / N)^2 are noise. The floor is above rounding.
constexpr double ridge_factor = 4;
constexpr double least_ridge = 1e-3;

// The shares of the rows in the neighbourhoods, and the fewest rows in one.
constexpr std::array reaches{1.0 / 8, 1.0 / 16, 1.0 / 32, 1.0 / 128};
constexpr double fewest_neighbours = 2;

// Each row then lies in about two of the smallest neighbourhoods. Where those weigh little,
// as few as a quarter will do.
constexpr double most_centres = 256;

// Local structure shows only with many rows to a column. It gets its full weight from this many.
constexpr double rows_for_local_structure = 256;

// A batch's lines share each tile's trip to the cache, and are held together.
Index batch_lines(Index points) { return points <= 1 << 15 ? 32 : 8; }

// Leaves a constant column at 0, and returns whether it varies. Point `seen` has an observation.
bool standardize(const Eigen::Ref<const Vector>& column, const Vector& shares, Index seen,
                 Eigen::Ref<Vector> out) {
  out = column.array() - column[seen];
  const double reach = out.cwiseProduct(shares).lpNorm<Eigen::Infinity>();
  if (reach == 0) {
    out.setZero();
    return false;
  }
  // Squares then stay finite, even at points with no observation.
  constexpr double farthest = 1e100;
  out = (out * (1 / std::max(reach, 1e-300))).cwiseMax(-farthest).cwiseMin(farthest);
  for (const double limit : {most_deviations, HUGE_VAL}) {
    out.array() -= out.dot(shares);
    out = (out * (1 / std::sqrt(out.cwiseAbs2().dot(shares)))).cwiseMax(-limit).cwiseMin(limit);
  }
  constexpr double rounder = 0x1.8p52 * grain;
  out = (out.array() + rounder) - rounder;
  return true;
}

// The levels of a category together weigh as one measurement, and a column's gaps less.
Vector shares_of(std::span<const Mark> marks, Index columns) {
  constexpr double of_gaps = 0.5;
  Vector shares = Vector::Ones(columns);
  for (Index j = 0; j < std::ssize(marks); ++j)
    shares[j] =
        marks[j].role == Mark::Role::gap ? of_gaps : 1 / static_cast<double>(marks[j].levels);
  return shares;
}

// Rows without a value get a cell of their own with no share, and so no score.
Cells cut_around_gaps(const Eigen::Ref<const Vector>& values, const Eigen::Ref<const Vector>& gaps,
                      const Vector& counts) {
  const auto is_missing = (gaps.array() > gaps.minCoeff()).eval();
  const Vector known = is_missing.select(0, counts);
  if (known.sum() < 2) return Cutter(counts).cut(values);
  Cells cells = Cutter(known).cut(values);
  const Index last = cells.shares.size();
  cells.shares.conservativeResizeLike(Vector::Zero(last + 1));
  cells.known = known.sum() / counts.sum();
  for (Index i = 0; i < values.size(); ++i) {
    if (!is_missing[i]) continue;
    --cells.sizes[std::exchange(cells.of_point[i], last)];
    ++cells.sizes[last];
  }
  return cells;
}

}  // namespace

Families::Families(const Matrix& points, const Vector& counts, std::span<const Mark> marks)
    : shares(shares_of(marks, points.cols())),
      cutter_(counts),
      observations_(counts.sum()),
      columns_(points.cols()),
      normal_scores_(points.cols()) {
  Matrix standardized = large_matrix(points.rows(), points.cols());
  const Vector varies = solve_each(points.cols(), [&](Index j) {
    const Index gap = marks.empty() ? -1 : marks[j].gap;
    columns_[j] = gap < 0 ? cutter_.cut(points.col(j))
                          : cut_around_gaps(points.col(j), points.col(gap), counts);
    normal_scores_[j] = std::sqrt(shares[j]) * normal_scores(columns_[j]);
    if (!standardize(points.col(j), cutter_.shares, cutter_.sample[0], standardized.col(j)))
      return 0;
    if (shares[j] < 1) standardized.col(j) *= std::sqrt(shares[j]);
    return 1;
  });
  dimension_ = std::lround(varies.sum());
  if (dimension_ > 1) relate_columns(standardized);
  standardized_.emplace(standardized);
  squared_lengths_.setZero(points.rows());
  for (Index j = 0; j < points.cols(); ++j) {
    standardized_->copy_column(j, standardized.col(0));
    squared_lengths_ += standardized.col(0).cwiseAbs2();
  }
  const std::size_t centres =
      std::min(cutter_.sample.size(),
               static_cast<std::size_t>(most_centres *
                                        std::clamp(2 * worth(Family::neighbourhoods), 0.25, 1.0)));
  for (std::size_t i = 0; i < centres; ++i)
    centres_.push_back(cutter_.sample[i * cutter_.sample.size() / centres]);
  centres_.erase(std::unique(centres_.begin(), centres_.end()), centres_.end());

  const auto add = [&](Family family, Index count) {
    for (Index first = 0, size = batch_lines(points.rows()); first < count; first += size)
      batches.push_back({family, first, std::min(size, count - first)});
  };
  add(Family::columns, points.cols());
  add(Family::total, dimension_ > 1 ? 1 : 0);
  add(Family::radius, 1);
  add(Family::whitened, whitening_.cols());
  add(Family::products, std::ssize(pairs_));
  // Correlation does not point to a cross, so those are sought only among half of all pairs or
  // more.
  add(Family::crosses, dimension_ * (dimension_ - 1) <= 4 * most_pairs ? std::ssize(pairs_) : 0);
  add(Family::neighbourhoods, std::ssize(centres_));
}

void Families::relate_columns(const Matrix& standardized) {
  std::vector<Index> varying;
  for (Index j = 0; j < standardized.cols(); ++j) {
    if (!standardized.col(j).isZero(0)) varying.push_back(j);
  }
  const double most =
      std::clamp(observations_ / rows_for_correlations, related_bounds[0], related_bounds[1]);
  std::vector<Index> related(std::min(dimension_, static_cast<Index>(most)));
  const Index size = std::ssize(related);
  for (Index i = 0; i < size; ++i) related[i] = varying[i * dimension_ / size];

  // Floats are twice as fast, and keep their digits over a few rows at a time.
  constexpr Index strip = 512;
  Matrix correlations = Matrix::Zero(size, size);
  Eigen::MatrixXf part(size, size);
  for (Index top = 0; top < standardized.rows(); top += strip) {
    heartbeat();
    const auto rows = Eigen::seqN(top, std::min(strip, standardized.rows() - top));
    const Vector roots = cutter_.shares(rows).cwiseSqrt();
    const Eigen::MatrixXf weighted =
        (roots.asDiagonal() * standardized(rows, related)).cast<float>();
    part.setZero().selfadjointView<Eigen::Lower>().rankUpdate(weighted.transpose());
    correlations += part.cast<double>();
  }

  std::vector<std::pair<double, std::array<Index, 2>>> pairs;
  for (Index j = 0; j < size; ++j) {
    for (Index i = j + 1; i < size; ++i)
      pairs.push_back({-std::abs(correlations(i, j)), {related[j], related[i]}});
  }
  const auto kept = pairs.begin() + std::min(std::ssize(pairs), most_pairs);
  std::ranges::partial_sort(pairs, kept);
  for (auto pair = pairs.begin(); pair != kept; ++pair) pairs_.push_back(pair->second);

  const double crowding = static_cast<double>(size) / observations_;
  correlations.diagonal().array() += std::max(ridge_factor * crowding * crowding, least_ridge);
  const Matrix inverse = correlations.llt().matrixU().solve(Matrix::Identity(size, size));
  whitening_.setZero(standardized.cols(), size);
  whitening_(related, Eigen::seqN(0, size)) = inverse;
}

double Families::worth(Family family) const {
  const auto columns = static_cast<double>(std::max<Index>(dimension_, 1));
  if (family == Family::whitened || family == Family::products)
    return static_cast<double>(whitening_.cols()) / columns;
  if (family != Family::neighbourhoods) return 1;
  return std::sqrt(std::min(observations_ / columns / rows_for_local_structure, 1.0));
}

void Families::write_scores(Family family, Index line, Eigen::Ref<Vector> values) const {
  if (family == Family::total || family == Family::radius) {
    values.setZero();
    for (Index j = 0; j < columns(); ++j) {
      const Vector& scores = normal_scores_[j];
      const Vector terms = family == Family::total ? scores : scores.cwiseAbs2();
      for (Index i = 0; i < values.size(); ++i) values[i] += terms[columns_[j].of_point[i]];
    }
    return;
  }
  const auto [first, second] = pairs_[line];
  const Vector& x = normal_scores_[first];
  const Vector& y = normal_scores_[second];
  const std::uint8_t* of_x = columns_[first].of_point.data();
  const std::uint8_t* of_y = columns_[second].of_point.data();
  for (Index i = 0; i < values.size(); ++i) {
    values[i] = family == Family::products ? x[of_x[i]] * y[of_y[i]]
                                           : std::abs(x[of_x[i]]) - std::abs(y[of_y[i]]);
  }
}

// With t for a row's rank over the reach, a ring weighs it by (1 - t) exp(-t), which sets the
// nearest rows against the next. The smallest reach holds too few for that, and has exp(-t).
ScoredCells Families::neighbourhood(const Eigen::Ref<const Vector>& distances) const {
  static const auto geometric = [] {
    std::array<double, 15> at{};
    for (std::size_t k = 0; k < at.size(); ++k)
      at[k] = reaches.back() / 2 * std::exp2(static_cast<double>(k) / 2);
    return at;
  }();
  Cells cells = cutter_.cut(distances, geometric);
  Matrix scores(cells.shares.size(), reaches.size());
  for (Index k = 0; k < scores.cols(); ++k) {
    const double reach = std::max(reaches[k], fewest_neighbours / observations_);
    const auto integral = [&](double t) { return (k + 1 < scores.cols() ? t : -1) * std::exp(-t); };
    double t = 0;
    double before = integral(t);
    for (Index c = 0; c < scores.rows(); ++c) {
      const double after = integral(t += cells.shares[c] / reach);
      scores(c, k) = cells.shares[c] > 0 ? (after - before) / cells.shares[c] : 0;
      before = after;
    }
  }
  standardize_scores(cells, scores);
  return {std::move(cells), scores};
}

std::vector<ScoredCells> Families::lines_of(const Batch& batch, RawBuffer& storage) const {
  const Family family = batch.family;
  const Index size = squared_lengths_.size();
  Index stride = size;
  if (family == Family::whitened) {
    stride = standardized_->project(whitening_.middleCols(batch.first, batch.count), storage)
                 .outerStride();
  } else if (family == Family::neighbourhoods) {
    Matrix centres(standardized_->dimension(), batch.count);
    for (Index l = 0; l < batch.count; ++l)
      standardized_->copy_point(centres_[batch.first + l], centres.col(l));
    stride = standardized_->project(centres, storage).outerStride();
  } else if (family != Family::columns) {
    room_for(storage, size * batch.count);
  }
  std::vector<ScoredCells> lines(batch.count);
  parallel_for(batch.count, [&](Index l) {
    auto& [cells, scores] = lines[l];
    if (family == Family::columns) {
      cells = columns_[batch.first + l];
      scores = shape_scores(cells, 4) / std::sqrt(cells.known);
      return;
    }
    Eigen::Map<Vector> values(&storage[l * stride], size);
    if (family == Family::neighbourhoods) {
      values = squared_lengths_ - 2 * values;
      lines[l] = neighbourhood(values);
      return;
    }
    if (family != Family::whitened) write_scores(family, batch.first + l, values);
    cells = cutter_.cut(values);
    scores = shape_scores(cells, family == Family::radius || family == Family::crosses ? 2 : 1);
  });
  return lines;
}

Vector Families::whitened_direction(const Vector& weights) const {
  return (whitening_ * weights).normalized();
}

Vector Families::diagonal(Index pair, bool is_rising) const {
  Vector direction = Vector::Zero(std::ssize(columns_));
  direction[pairs_[pair][0]] = 1;
  direction[pairs_[pair][1]] = is_rising ? 1 : -1;
  return direction.normalized();
}

}  // namespace pwinfer
