// The passes over a dense matrix that the entropic solver is made of. Vectors that run along a row
// are padded like it, with zeros unless stated.
#pragma once

#include "transport/costs.hpp"

namespace pwinfer {

/// K_ij = exp(g_j - sharpness C_ij - shift_i), with the shifts that make each row's largest
/// entry 1. `g` is padded with minus infinity.
void build_kernel(const Costs& costs, double sharpness, const Vector& g, PaddedMatrix& kernel,
                  Vector& shifts);

/// dots = K v and out = K' (weights / dots), in one pass. That is a whole Sinkhorn iteration.
void sweep_scalings(const PaddedMatrix& kernel, const Vector& v, const Vector& weights,
                    Vector& dots, Vector& out);

/// dots = K v and out = K' (weights dots), the core of a product with the Hessian.
void sweep_products(const PaddedMatrix& kernel, const Vector& v, const Vector& weights,
                    Vector& dots, Vector& out);

/// A plan whose row i, as a probability vector, is K_ij v_j / dots_i.
struct ScaledPlan {
  const PaddedMatrix& kernel;
  const Vector& v;
  const Vector& dots;
  const Vector& r;
};

/// The sum over i of r_i q_ij (1 - q_ij), where q is a row of the plan.
Vector hessian_diagonal(const ScaledPlan& plan);

/// Each row's mean cost, and for each column the plan's sum of the costs less those means.
void mean_costs(const ScaledPlan& plan, const Costs& costs, Vector& means, Vector& excesses);

/// The gradient in the points x and y of the plan's cost, whose derivative in C_ij is
/// P_ij (1 + sharpness (a_i + b_j - C_ij)).
struct Sensitivities {
  const Vector& a;
  const Vector& b;
  double sharpness;
};
void point_gradients(const ScaledPlan& plan, const Costs& costs, const Sensitivities& sensitivities,
                     double p, const Matrix& x, const Matrix& y, Matrix& x_gradient,
                     Matrix& y_gradient);

}  // namespace pwinfer
