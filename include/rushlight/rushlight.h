#pragma once

// The whole C++ API.
//
//   const auto model = rushlight::Model::load("policy.pt");
//   const auto observation = rushlight::Tensor::wrap(readings, {1, 48});
//   const auto action = model.forward({observation}).as_tensor().to_vector<float>();

#include "rushlight/archives.h"
#include "rushlight/cuda.h"
#include "rushlight/custom_gradient.h"
#include "rushlight/error.h"
#include "rushlight/inspection.h"
#include "rushlight/model.h"
#include "rushlight/operators.h"
#include "rushlight/packed_sequence.h"
#include "rushlight/settings.h"
#include "rushlight/tensor.h"
#include "rushlight/value.h"
