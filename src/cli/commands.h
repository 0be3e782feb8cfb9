#pragma once

#include "cli/invocation.h"

namespace rushlight::cli {

inline constexpr std::string_view kTrainingNote =
    "the model was saved in training mode, so any dropout is on and any batch norm uses the "
    "statistics of each batch. Call eval() before saving it";

/// Loads the model. It lives until the process ends, which need not wait for it to be freed.
const Model& load_model(const Invocation& invocation);

// Each throws an Error if the model or a file fails.
void run_command(const Invocation& invocation);
void bench_command(const Invocation& invocation);
void inspect_command(const Invocation& invocation);
void check_command(const Invocation& invocation);
void convert_command(const Invocation& invocation);

}  // namespace rushlight::cli
