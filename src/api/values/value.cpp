#include "rushlight/value.h"

#include <algorithm>

#include "api/boundary.h"
#include "api/values/display.h"
#include "formats/conform.h"
#include "formats/tensors/literal.h"
#include "formats/tensors/output_names.h"
#include "formats/tensors/torch_save.h"
#include "formats/tensors/value_file.h"
#include "values/compare.h"
#include "values/format.h"

namespace rushlight {

using detail::Access;
using detail::guarded;
using Tag = rl::Value::Tag;

namespace {

rl::Values unwrap_all(Span<Value> items) {
  rl::Values inner;
  inner.reserve(items.size());
  for (const Value& item : items) inner.push_back(Access::unwrap(item));
  return inner;
}

/// Making the type of a short list would take longer than making the list.
template <rl::TypeKind kElement>
rl::Value list_of(rl::Values items) {
  // Never destroyed: a host's static objects may make a list while the process ends.
  static const auto* const type = new rl::TypePtr(rl::Type::list(rl::Type::of(kElement)));
  return rl::make_ref<rl::List>(*type, std::move(items));
}

rl::Value list_with_inferred_type(rl::Values items) {
  const auto are_all = [&](Tag tag) {
    return std::all_of(items.begin(), items.end(), [&](const auto& item) { return item.is(tag); });
  };
  if (are_all(Tag::kTensor)) return list_of<rl::TypeKind::kTensor>(std::move(items));
  if (are_all(Tag::kInt)) return list_of<rl::TypeKind::kInt>(std::move(items));
  return rl::formats::infer_list(std::move(items));
}

/// Only a failure needs the guard, which would cost more than the rest.
template <typename Result>
Result read_as(const Value& value, Tag tag, Result (rl::Value::*read)() const) {
  const rl::Value& inner = Access::unwrap(value);
  if (!inner.is(tag)) guarded([&] { (inner.*read)(); });
  return (inner.*read)();
}

rl::Span<rl::Value> sequence_items(const rl::Value& value) {
  return value.is(Tag::kList) ? rl::Span<rl::Value>(value.as<rl::List>().items)
                              : rl::Span<rl::Value>(value.as<rl::Tuple>().items);
}

/// Null unless the value has fields with names.
const rl::Type* record_type(const rl::Value& value) {
  if (value.is(Tag::kObject)) return value.as<rl::Object>().type.get();
  return value.is(Tag::kTuple) ? value.as<rl::Tuple>().named_type.get() : nullptr;
}

const rl::Value& item_at(const rl::Value& value, const rl::Value& key) {
  if (value.is(Tag::kDict)) {
    const rl::Value* found = value.as<rl::Dict>().find(key);
    RL_CHECK(found != nullptr, "the dict has no key {}", rl::repr(key));
    return *found;
  }
  if (const rl::Type* type = record_type(value); type != nullptr && key.is(Tag::kString)) {
    const std::optional<size_t> field = type->find_field(key.as_string());
    RL_CHECK(field, "{} has no field {}", type->name(), rl::repr(key));
    return value.is(Tag::kObject) ? value.as<rl::Object>().slots[*field]
                                  : sequence_items(value)[*field];
  }
  const rl::Span<rl::Value> items = sequence_items(value);
  const auto count = static_cast<int64_t>(items.size());
  const int64_t index = key.as_int();
  RL_CHECK(index >= -count && index < count, "index {} is out of range for {} items", index, count);
  return items[index < 0 ? index + count : index];
}

}  // namespace

Value::Value() { new (storage_) rl::Value(); }
Value::Value(int64_t value) { new (storage_) rl::Value(value); }
Value::Value(double value) { new (storage_) rl::Value(value); }
Value::Value(std::string text) {
  guarded([&] { new (storage_) rl::Value(std::move(text)); });
}
Value::Value(std::complex<double> value) {
  guarded([&] { new (storage_) rl::Value(rl::Scalar::complex(value.real(), value.imag())); });
}
Value::Value(Device device) { new (storage_) rl::Value(Access::unwrap(device)); }
Value::Value(const Tensor& tensor) : Value(tensor.value_) {}
Value::Value(const Value& other) { new (storage_) rl::Value(Access::unwrap(other)); }
Value::Value(Value&& other) noexcept { new (storage_) rl::Value(std::move(Access::unwrap(other))); }
Value::~Value() { Access::unwrap(*this).~Value(); }

Value& Value::operator=(Value other) noexcept {
  Access::unwrap(*this) = std::move(Access::unwrap(other));
  return *this;
}

Value Value::from_bool(bool value) { return Access::wrap(rl::Value(value)); }

Value Value::list(Span<Value> items) {
  return guarded([&] { return Access::wrap(list_with_inferred_type(unwrap_all(items))); });
}

Value Value::ints(Span<int64_t> numbers) {
  // It only allocates, so it needs no more of the guard than this.
  try {
    rl::Values items;
    for (const int64_t number : numbers) items.push_back(number);
    return Access::wrap(list_of<rl::TypeKind::kInt>(std::move(items)));
  } catch (const std::exception&) {
    detail::rethrow_as_public();
  }
}

Value Value::tuple(Span<Value> items) {
  return guarded([&] { return Access::wrap(rl::make_ref<rl::Tuple>(unwrap_all(items))); });
}

Value Value::dict(Span<std::pair<Value, Value>> entries) {
  return guarded([&] {
    rl::Values inner;
    for (const auto& [key, item] : entries) {
      inner.append({Access::unwrap(key), Access::unwrap(item)});
    }
    return Access::wrap(rl::formats::infer_dict(inner));
  });
}

Value Value::parse(std::string_view literal) {
  return guarded([&] { return Access::wrap(rl::formats::parse_literal(literal)); });
}

Value Value::load(const std::string& path) {
  return guarded([&] {
    detail::initialize();
    return Access::wrap(rl::formats::read_value_file(path));
  });
}

void Value::save(const std::string& path) const {
  guarded([&] { rl::formats::write_value_file(Access::unwrap(*this), path); });
}

Value Value::load_bytes(const void* data, size_t size) {
  return guarded([&] {
    RL_CHECK(data != nullptr || size == 0, "the bytes of the value are a null pointer");
    detail::initialize();
    return Access::wrap(rl::formats::read_value_bytes(data, size));
  });
}

std::string Value::save_bytes() const {
  return guarded([&] {
    rl::formats::OutputFile file;
    rl::formats::write_torch_save(Access::unwrap(*this), file);
    return file.take();
  });
}

void Value::check_file_name(const std::string& path) {
  guarded([&] {
    rl::formats::with_file_context("write", path, [&] { rl::formats::value_format_of(path); });
  });
}

void Value::assign_contents(const Value& other) const {
  guarded([&] {
    const rl::Value& own = Access::unwrap(*this);
    RL_CHECK(own.is(Tag::kList) || own.is(Tag::kDict), "{} is not a list or a dict", type_name());
    const rl::Value given =
        rl::formats::Conformer().conform(Access::unwrap(other), rl::type_of(own), "its contents");
    if (own.is(Tag::kList)) {
      own.as<rl::List>().items = rl::Values(given.as<rl::List>().items);
      return;
    }
    const auto entries = given.as<rl::Dict>().entries();
    own.as<rl::Dict>().clear();
    for (const rl::Dict::Entry& entry : entries) own.as<rl::Dict>().set(entry.key, entry.value);
  });
}

bool Value::is(const Value& other) const {
  const void* held = Access::unwrap(*this).counted();
  return held != nullptr && held == Access::unwrap(other).counted();
}

bool Value::is_shared() const {
  const auto* held = Access::unwrap(*this).counted();
  return held != nullptr && !held->is_unique();
}

Value::Kind Value::kind() const {
  const rl::Value& value = Access::unwrap(*this);
  switch (value.tag()) {
    case Tag::kNone: return Kind::kNone;
    case Tag::kBool: return Kind::kBool;
    case Tag::kInt: return Kind::kInt;
    case Tag::kFloat: return Kind::kFloat;
    case Tag::kDevice: return Kind::kDevice;
    case Tag::kTensor: return Kind::kTensor;
    case Tag::kComplex: return Kind::kComplex;
    case Tag::kString: return Kind::kString;
    case Tag::kList: return Kind::kList;
    case Tag::kTuple: return Kind::kTuple;
    case Tag::kDict: return Kind::kDict;
    case Tag::kObject: return record_type(value)->is_module() ? Kind::kModule : Kind::kObject;
    case Tag::kEnum: return Kind::kEnum;
    case Tag::kFuture: break;
  }
  return Kind::kFuture;
}

std::string Value::type_name() const {
  return guarded([&] { return rl::to_string(*rl::type_of(Access::unwrap(*this))); });
}

bool Value::as_bool() const { return read_as(*this, Tag::kBool, &rl::Value::as_bool); }

int64_t Value::as_int() const { return read_as(*this, Tag::kInt, &rl::Value::as_int); }

double Value::as_float() const { return read_as(*this, Tag::kFloat, &rl::Value::as_float); }

std::complex<double> Value::as_complex() const {
  return guarded([&] {
    const rl::Value& value = Access::unwrap(*this);
    RL_CHECK(value.is(Tag::kComplex), "expected a complex, but got {}", type_name());
    return std::complex(value.as_scalar().to_double(), value.as_scalar().imag());
  });
}

Device Value::as_device() const {
  return guarded([&] { return Access::wrap(Access::unwrap(*this).as_device()); });
}

const std::string& Value::as_string() const {
  return *guarded([&] { return &Access::unwrap(*this).as_string(); });
}

Tensor Value::take_tensor() {
  read_as(*this, Tag::kTensor, &rl::Value::as_tensor);
  return Tensor(std::move(*this));
}

Tensor Value::as_tensor() const {
  read_as(*this, Tag::kTensor, &rl::Value::as_tensor);
  return Tensor(*this);
}

Value Value::contents() const {
  return guarded([&] {
    const rl::Value& value = Access::unwrap(*this);
    if (!value.is(Tag::kFuture)) return Access::wrap(value.as<rl::EnumMember>().value());
    if (value.as<rl::Future>().failure) std::rethrow_exception(value.as<rl::Future>().failure);
    return Access::wrap(value.as<rl::Future>().result);
  });
}

size_t Value::size() const {
  return guarded([&] {
    const rl::Value& value = Access::unwrap(*this);
    return value.is(Tag::kDict) ? value.as<rl::Dict>().size() : sequence_items(value).size();
  });
}

Value Value::at(const Value& key) const {
  return guarded([&] { return Access::wrap(item_at(Access::unwrap(*this), Access::unwrap(key))); });
}

std::vector<Value> Value::items() const {
  return guarded([&] {
    const rl::Span<rl::Value> inner = sequence_items(Access::unwrap(*this));
    std::vector<Value> items;
    items.reserve(inner.size());
    for (const rl::Value& item : inner) items.push_back(Access::wrap(item));
    return items;
  });
}

std::vector<std::pair<Value, Value>> Value::entries() const {
  return guarded([&] {
    std::vector<std::pair<Value, Value>> entries;
    for (const rl::Dict::Entry& entry : Access::unwrap(*this).as<rl::Dict>().entries()) {
      entries.emplace_back(Access::wrap(entry.key), Access::wrap(entry.value));
    }
    return entries;
  });
}

std::vector<std::string> Value::field_names() const {
  return guarded([&] {
    const rl::Type* type = record_type(Access::unwrap(*this));
    if (type == nullptr) return std::vector<std::string>();
    return std::vector<std::string>(type->fields().begin(), type->fields().end());
  });
}

std::string Value::to_string() const {
  return guarded(
      [&] { return rl::api::display(Access::unwrap(*this), rl::api::Elements::kShown); });
}

std::string Value::outline() const {
  return guarded(
      [&] { return rl::api::display(Access::unwrap(*this), rl::api::Elements::kHidden); });
}

}  // namespace rushlight
