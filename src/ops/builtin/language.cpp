#include "ops/builtin/families.h"
#include "prims/call_state.h"
#include "values/compare.h"

// Identity, optionals, enums, futures, and what a program can ask about the way it is run.
namespace rl::ops::builtin {
namespace {

int64_t identity_of(const Value& object) {
  return object.is_none() ? 0 : reinterpret_cast<intptr_t>(&object.as<Object>());
}

Value unwrap(const Value& optional) {
  RL_CHECK(!optional.is_none(), "cannot unwrap an optional that is None");
  return optional;
}

Value wait(const Future& future) {
  if (!future.failure) return future.result;
  try {
    std::rethrow_exception(future.failure);
  } catch (const LimitError& error) {
    throw LimitError(error);
  } catch (const Error& error) {
    // A copy, as the traceback is added to whatever is thrown, and a future may be awaited twice.
    throw Error(error);
  }
}

void declare_values(Registry& registry) {
  registry.add("aten::__is__(t1 self, t2 obj) -> bool",
               [](const Value& a, const Value& b) { return a.is_identical(b); });
  registry.add("aten::__isnot__(t1 self, t2 obj) -> bool",
               [](const Value& a, const Value& b) { return !a.is_identical(b); });
  registry.add("prim::id(AnyClassType? x) -> int", identity_of, kReadsState);
  registry.add(
      "aten::hash.generic(t value) -> int",
      [](const Value& value) { return static_cast<int64_t>(hash_of(value)); }, kReadsState);
  registry.add("aten::_unwrap_optional(t(a)? optional) -> t(a)", unwrap);
  registry.add("prim::unchecked_unwrap_optional(t(a)? optional) -> t(a)", unwrap);
  registry.add("aten::wait(Future(t) self) -> t(*)", wait, kSideEffect);
  registry.add(
      "aten::_assert_scalar(Scalar self, str assert_msg) -> ()",
      [](const Scalar& holds, std::string_view message) {
        RL_CHECK(holds.to_bool(), "{}", message);
      },
      kSideEffect | kReplayable);
}

void declare_enums(Registry& registry) {
  const auto value = [](const EnumMember& member) { return member.value(); };
  registry.add("prim::EnumName(AnyEnumType enum) -> str",
               [](const EnumMember& member) { return member.name(); });
  registry.add("prim::EnumValue.int(AnyEnumType enum) -> int", value);
  registry.add("prim::EnumValue.float(AnyEnumType enum) -> float", value);
  registry.add("prim::EnumValue.str(AnyEnumType enum) -> str", value);
  registry.add("aten::eq.enum(AnyEnumType a, AnyEnumType b) -> bool", is_same_key);
  registry.add("aten::ne.enum(AnyEnumType a, AnyEnumType b) -> bool",
               [](const Value& a, const Value& b) { return !is_same_key(a, b); });
}

void declare_modes(Registry& registry) {
  const auto never = [] { return false; };
  registry.add(
      "aten::is_grad_enabled() -> bool", [] { return prims::call_state().grad_enabled; },
      kReadsState | kReplayable);
  registry.add(
      "aten::set_grad_enabled(bool val) -> ()",
      [](bool enabled) { prims::call_state().grad_enabled = enabled; }, kSideEffect | kReplayable);
  registry.add("aten::is_scripting() -> bool", [] { return true; });
  registry.add("aten::_get_tracing_state() -> bool", never);
  registry.add("aten::has_torch_function(...) -> bool", never);
  registry.add("aten::is_autocast_enabled() -> bool", never);
  registry.add("aten::is_autocast_cpu_enabled() -> bool", never);
  registry.add("aten::get_autocast_dtype(str device_type) -> ScalarType",
               [](std::string_view type) {
                 return Device::parse(type).is_cpu() ? DType::kBFloat16 : DType::kFloat16;
               });
}

}  // namespace

void declare_language(Registry& registry) {
  declare_values(registry);
  declare_enums(registry);
  declare_modes(registry);
}

}  // namespace rl::ops::builtin
