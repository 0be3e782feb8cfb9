#pragma once

#include "tensor/tensor.h"

// Distributions as expressions over random bits. Each fills a tensor in the order of its memory and
// returns it, with the numbers that PyTorch's CPU generator gives for the same seed.
namespace rl::ops::sampling {

/// In [low, high).
Tensor fill_uniform(const Tensor& self, double low, double high);
/// Whole numbers from `low` to `last`, both included.
Tensor fill_integers(const Tensor& self, int64_t low, int64_t last);
/// Whole numbers from 0 to `last`, from 64 random bits each if the dtype has so many, or else 32.
Tensor fill_naturals(const Tensor& self, int64_t last);
Tensor fill_normal(const Tensor& self, double mean, double deviation);
Tensor fill_log_normal(const Tensor& self, double mean, double deviation);
Tensor fill_exponential(const Tensor& self, double rate);
Tensor fill_cauchy(const Tensor& self, double median, double scale);
Tensor fill_geometric(const Tensor& self, double probability);
Tensor fill_bernoulli(const Tensor& self, double probability);
/// The probabilities broadcast to `self`.
Tensor fill_bernoulli_each(const Tensor& self, const Tensor& probabilities);

}  // namespace rl::ops::sampling
