#include "rushlight/value.h"

#include "api/boundary.h"
#include "api/display.h"
#include "formats/literal.h"
#include "formats/value_file.h"
#include "values/containers.h"

namespace rushlight {

using detail::Access;
using detail::guarded;
using Tag = rl::Value::Tag;

Value::Value() { new (storage_) rl::Value(); }
Value::Value(int64_t value) { new (storage_) rl::Value(value); }
Value::Value(double value) { new (storage_) rl::Value(value); }
Value::Value(std::string text) {
  guarded([&] { new (storage_) rl::Value(std::move(text)); });
}
Value::Value(const Tensor& tensor) : Value(tensor.value_) {}
Value::Value(const Value& other) { new (storage_) rl::Value(Access::unwrap(other)); }
Value::Value(Value&& other) noexcept { new (storage_) rl::Value(std::move(Access::unwrap(other))); }
Value::~Value() { Access::unwrap(*this).~Value(); }

Value& Value::operator=(Value other) noexcept {
  Access::unwrap(*this) = std::move(Access::unwrap(other));
  return *this;
}

Value Value::from_bool(bool value) { return Access::wrap(rl::Value(value)); }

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

bool Value::is_none() const { return Access::unwrap(*this).is_none(); }

bool Value::is_tensor() const { return Access::unwrap(*this).is_tensor(); }

bool Value::is_sequence() const {
  return Access::unwrap(*this).is(Tag::kList) || Access::unwrap(*this).is(Tag::kTuple);
}

bool Value::as_bool() const {
  return guarded([&] { return Access::unwrap(*this).as_bool(); });
}

int64_t Value::as_int() const {
  return guarded([&] { return Access::unwrap(*this).as_int(); });
}

double Value::as_float() const {
  return guarded([&] { return Access::unwrap(*this).as_float(); });
}

const std::string& Value::as_string() const {
  return *guarded([&] { return &Access::unwrap(*this).as_string(); });
}

Tensor Value::as_tensor() const {
  guarded([&] { Access::unwrap(*this).as_tensor(); });
  return Tensor(*this);
}

std::vector<Value> Value::items() const {
  return guarded([&] {
    const rl::Value& value = Access::unwrap(*this);
    std::vector<Value> items;
    for (const rl::Value& item : value.is(Tag::kList)
                                     ? rl::Span<rl::Value>(value.as<rl::List>().items)
                                     : rl::Span<rl::Value>(value.as<rl::Tuple>().items)) {
      items.push_back(Access::wrap(item));
    }
    return items;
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
