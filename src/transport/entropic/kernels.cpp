#include "transport/entropic/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/entropic/kernels.cpp"
#include <hwy/foreach_target.h>

#include "transport/power-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {
namespace {

// Rows are taken a few at a time, so that the second half of the pass finds them in the cache.
template <bool Divide, Index Rows>
HWY_INLINE void sweep_rows(const double* rows, Index stride, const double* v, const double* weights,
                           double* dots, double* out) {
  std::array<Vec, Rows> sums;
  for (Vec& sum : sums) sum = splat(0);
  for (Index j = 0; j < stride; j += lanes) {
    const Vec factor = load(v + j);
    for (Index i = 0; i < Rows; ++i)
      sums[i] = hn::MulAdd(load(rows + i * stride + j), factor, sums[i]);
  }
  for (Index i = 0; i < Rows; ++i) {
    const double dot = dots[i] = sum_of(sums[i]);
    sums[i] = splat(Divide ? weights[i] / dot : weights[i] * dot);
  }
  for (Index j = 0; j < stride; j += lanes) {
    Vec total = load(out + j);
    for (Index i = 0; i < Rows; ++i)
      total = hn::MulAdd(load(rows + i * stride + j), sums[i], total);
    store(total, out + j);
  }
}

template <bool Divide>
void sweep(const PaddedMatrix& kernel, const Vector& v, const Vector& weights, Vector& dots,
           Vector& out) {
  const Index stride = kernel.stride();
  dots.resize(kernel.rows());
  out.setZero(stride);
  Index i = 0;
  for (; i + 4 <= kernel.rows(); i += 4) {
    sweep_rows<Divide, 4>(kernel.row(i), stride, v.data(), weights.data() + i, dots.data() + i,
                          out.data());
  }
  for (; i < kernel.rows(); ++i) {
    sweep_rows<Divide, 1>(kernel.row(i), stride, v.data(), weights.data() + i, dots.data() + i,
                          out.data());
  }
}

HWY_INLINE void add_at(double* sums, Vec terms) { store(hn::Add(load(sums), terms), sums); }

}  // namespace

void kernel_rows(const Costs& costs, double sharpness, const Vector& potentials,
                 PaddedMatrix& kernel, Vector& shifts) {
  // Smaller entries are zero, which keeps their products clear of slow subnormal numbers.
  constexpr double lowest = -150;
  const Index stride = costs.stride();
  const double* g = potentials.data();
  for (Index i = 0; i < costs.rows(); ++i) {
    const double* cost = costs.row(i);
    double* row = kernel.row(i);
    Vec highest = splat(-HUGE_VAL);
    for (Index j = 0; j < stride; j += lanes) {
      const Vec exponent = hn::NegMulAdd(splat(sharpness), load(cost + j), load(g + j));
      highest = hn::Max(highest, exponent);
      store(exponent, row + j);
    }
    const Vec shift = splat(shifts[i] = max_of(highest));
    for (Index j = 0; j < stride; j += lanes) {
      store(exp_above(lowest, hn::Sub(load(row + j), shift)), row + j);
    }
  }
}

void scalings_pass(const PaddedMatrix& kernel, const Vector& v, const Vector& weights, Vector& dots,
                   Vector& out) {
  sweep<true>(kernel, v, weights, dots, out);
}

void products_pass(const PaddedMatrix& kernel, const Vector& v, const Vector& weights, Vector& dots,
                   Vector& out) {
  sweep<false>(kernel, v, weights, dots, out);
}

void diagonal_pass(const ScaledPlan& plan, double* out) {
  const Index stride = plan.kernel.stride();
  const double* v = plan.v.data();
  for (Index i = 0; i < plan.kernel.rows(); ++i) {
    const double* row = plan.kernel.row(i);
    const Vec scale = splat(1 / plan.dots[i]);
    const Vec mass = splat(plan.r[i]);
    for (Index j = 0; j < stride; j += lanes) {
      const Vec share = hn::Mul(hn::Mul(load(row + j), load(v + j)), scale);
      add_at(out + j, hn::Mul(hn::Mul(mass, share), hn::Sub(splat(1), share)));
    }
  }
}

void means_pass(const ScaledPlan& plan, const Costs& costs, double* means, double* excesses) {
  const Index stride = costs.stride();
  const double* v = plan.v.data();
  for (Index i = 0; i < costs.rows(); ++i) {
    const double* row = plan.kernel.row(i);
    const double* cost = costs.row(i);
    Vec sum = splat(0);
    for (Index j = 0; j < stride; j += lanes)
      sum = hn::MulAdd(hn::Mul(load(row + j), load(v + j)), load(cost + j), sum);
    const Vec mean = splat(means[i] = sum_of(sum) / plan.dots[i]);
    const Vec scale = splat(plan.r[i] / plan.dots[i]);
    for (Index j = 0; j < stride; j += lanes) {
      const Vec mass = hn::Mul(hn::Mul(load(row + j), load(v + j)), scale);
      add_at(excesses + j, hn::Mul(mass, hn::Sub(load(cost + j), mean)));
    }
  }
}

void gradient_pass(const ScaledPlan& plan, const Costs& costs, const Sensitivities& slopes,
                   double p, const Matrix& x, const Matrix& y, Matrix& x_gradient,
                   Matrix& y_gradient) {
  const Index stride = costs.stride();
  thread_local Buffer buffer;
  double* pulls = room_for(buffer, stride);
  const double* v = plan.v.data();
  const double* b = slopes.b.data();
  const Vec sharpness = splat(slopes.sharpness);
  for (Index i = 0; i < costs.rows(); ++i) {
    const double* row = plan.kernel.row(i);
    const double* cost = costs.row(i);
    const Vec scale = splat(p * plan.r[i] / plan.dots[i]);
    const Vec a = splat(slopes.a[i]);
    for (Index j = 0; j < stride; j += lanes) {
      const Vec slack = hn::Sub(hn::Add(a, load(b + j)), load(cost + j));
      Vec pull = hn::Mul(hn::Mul(hn::Mul(load(row + j), load(v + j)), scale),
                         hn::MulAdd(sharpness, slack, splat(1)));
      if (p != 2) {
        Vec square = splat(1e-300);
        for (Index c = 0; c < x.cols(); ++c) {
          const Vec step = hn::Sub(splat(x(i, c)), load(y.col(c).data() + j));
          square = hn::MulAdd(step, step, square);
        }
        pull = hn::Mul(pull, hn::Div(load(cost + j), square));
      }
      store(pull, pulls + j);
    }
    for (Index c = 0; c < x.cols(); ++c) {
      const Vec own = splat(x(i, c));
      const double* others = y.col(c).data();
      double* reactions = y_gradient.col(c).data();
      Vec sum = splat(0);
      for (Index j = 0; j < stride; j += lanes) {
        const Vec force = hn::Mul(load(pulls + j), hn::Sub(load(others + j), own));
        sum = hn::Sub(sum, force);
        add_at(reactions + j, force);
      }
      x_gradient(i, c) = sum_of(sum);
    }
  }
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(kernel_rows);
HWY_EXPORT(scalings_pass);
HWY_EXPORT(products_pass);
HWY_EXPORT(diagonal_pass);
HWY_EXPORT(means_pass);
HWY_EXPORT(gradient_pass);

void build_kernel(const Costs& costs, double sharpness, const Vector& g, PaddedMatrix& kernel,
                  Vector& shifts) {
  kernel.resize(costs.rows(), costs.columns());
  shifts.resize(costs.rows());
  HWY_DYNAMIC_DISPATCH(kernel_rows)(costs, sharpness, g, kernel, shifts);
}

void sweep_scalings(const PaddedMatrix& kernel, const Vector& v, const Vector& weights,
                    Vector& dots, Vector& out) {
  HWY_DYNAMIC_DISPATCH(scalings_pass)(kernel, v, weights, dots, out);
}

void sweep_products(const PaddedMatrix& kernel, const Vector& v, const Vector& weights,
                    Vector& dots, Vector& out) {
  HWY_DYNAMIC_DISPATCH(products_pass)(kernel, v, weights, dots, out);
}

Vector hessian_diagonal(const ScaledPlan& plan) {
  Vector diagonal = Vector::Zero(plan.kernel.stride());
  HWY_DYNAMIC_DISPATCH(diagonal_pass)(plan, diagonal.data());
  return diagonal;
}

void mean_costs(const ScaledPlan& plan, const Costs& costs, Vector& means, Vector& excesses) {
  means.resize(costs.rows());
  excesses.setZero(costs.stride());
  HWY_DYNAMIC_DISPATCH(means_pass)(plan, costs, means.data(), excesses.data());
}

void point_gradients(const ScaledPlan& plan, const Costs& costs, const Sensitivities& sensitivities,
                     double p, const Matrix& x, const Matrix& y, Matrix& x_gradient,
                     Matrix& y_gradient) {
  x_gradient.resize(x.rows(), x.cols());
  Matrix reactions = Matrix::Zero(costs.stride(), y.cols());
  HWY_DYNAMIC_DISPATCH(gradient_pass)
  (plan, costs, sensitivities, p, x, with_padding(y), x_gradient, reactions);
  y_gradient = reactions.topRows(y.rows());
}

}  // namespace pwinfer
#endif
