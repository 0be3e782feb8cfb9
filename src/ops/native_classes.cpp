#include "ops/native_classes.h"

#include "ops/mobile/contexts.h"
#include "ops/quantized/packed.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"

namespace rl::ops {

NativeClass::NativeClass(std::string_view name, Span<Field> fields, Restore restore, Save save)
    : restore_(restore), save_(save) {
  const Ref<Type> type = Type::nominal(TypeKind::kClass, fmt::format("{}{}", kNativePrefix, name));
  for (const Field& field : fields) type->add_field(std::string(field.name), field.type);
  type_ = type;
}

Value NativeClass::create(Values fields) const {
  Ref<Object> object = make_ref<Object>(type_);
  object->slots = std::move(fields);
  return object;
}

Value NativeClass::restore(const Value& state) const {
  try {
    return restore_(state.as<Tuple>().items);
  } catch (Error& error) {
    error.add_details(fmt::format("  while restoring an object of {}",
                                  type_->name().substr(kNativePrefix.size())));
    throw;
  }
}

Value NativeClass::state_of(const Value& object) const {
  const Span<Value> fields = fields_of(object);
  return make_ref<Tuple>(save_ != nullptr ? save_(fields) : Values(fields));
}

Span<Value> NativeClass::fields_of(const Value& object) const {
  const Object& instance = object.as<Object>();
  RL_CHECK(instance.type.get() == type_.get(), "expected an object of {}, but got one of {}",
           type_->name(), instance.type->name());
  return instance.slots;
}

const NativeClass* find_native_class(std::string_view qualified_name) {
  if (!qualified_name.starts_with(kNativePrefix)) return nullptr;
  for (const NativeClass* each :
       {&quantized::linear_class(), &quantized::convolution_class(2),
        &quantized::convolution_class(3), &quantized::embedding_class(), &quantized::cell_class(),
        &mobile::linear_context(), &mobile::convolution_context(), &mobile::transposed_context()}) {
    if (each->type()->name() == qualified_name) return each;
  }
  return nullptr;
}

bool is_native(const Type& type) {
  const NativeClass* native = find_native_class(type.name());
  return native != nullptr && native->type().get() == &type;
}

Span<Value> with_count(Span<Value> items, size_t count) {
  RL_CHECK(items.size() == count, "a saved state has {} items where {} were expected", items.size(),
           count);
  return items;
}

Tensor constant_copy(const Tensor& tensor) {
  if (!tensor.defined()) return tensor;
  Tensor copy = prims::clone(prims::detached(tensor), MemoryFormat::kContiguous);
  copy.storage().mark_constant();
  return copy;
}

}  // namespace rl::ops
