#pragma once

// The whole API.
//
//   auto model = rushlight::Model::load("policy.pt");
//   rushlight::Value input = rushlight::Value::load("observation.npy");
//   model.method("forward").call({{input}}).save("action.npy");

#include "rushlight/error.h"
#include "rushlight/inspection.h"
#include "rushlight/model.h"
#include "rushlight/settings.h"
#include "rushlight/tensor.h"
#include "rushlight/value.h"
