#pragma once

#include "ops/registry.h"

// The operators on everything but the contents of tensors.
namespace rl::ops::builtin {

void declare_arithmetic(Registry& registry);
void declare_conversions(Registry& registry);
void declare_math(Registry& registry);
void declare_lists(Registry& registry);
void declare_list_comparisons(Registry& registry);
void declare_dicts(Registry& registry);
void declare_strings(Registry& registry);
void declare_string_searches(Registry& registry);
void declare_formatting(Registry& registry);
void declare_language(Registry& registry);

}  // namespace rl::ops::builtin
