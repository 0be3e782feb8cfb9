#include "ops/builtin/families.h"

namespace rl::ops {

void declare_builtins(Registry& registry) {
  builtin::declare_arithmetic(registry);
  builtin::declare_conversions(registry);
  builtin::declare_math(registry);
  builtin::declare_lists(registry);
  builtin::declare_list_comparisons(registry);
  builtin::declare_dicts(registry);
  builtin::declare_strings(registry);
  builtin::declare_string_searches(registry);
  builtin::declare_formatting(registry);
  builtin::declare_language(registry);
}

}  // namespace rl::ops
